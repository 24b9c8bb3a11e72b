//! `#[derive(Exact)]`: bit-exact delta encoding of clamber's private state types, for a saved state's exact part.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields, Ident, Member, parse_macro_input};

/// Implements `crate::stored::exact::Exact` for a struct or an enum, field by field.
#[proc_macro_derive(Exact)]
pub fn derive_exact(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let DeriveInput { ident: name, generics, data, .. } = parse_macro_input!(input);
    // A struct is treated as a one-variant enum whose variant index is not written.
    let variants: Vec<(TokenStream, &Fields)> = match &data {
        Data::Struct(data) => vec![(quote!(Self), &data.fields)],
        Data::Enum(data) => data
            .variants
            .iter()
            .map(|it| (&it.ident, &it.fields))
            .map(|(name, fields)| (quote!(Self::#name), fields))
            .collect(),
        Data::Union(_) => return quote!(compile_error!("a union has no exact form");).into(),
    };
    let is_enum = matches!(data, Data::Enum(_));

    let (mut names, mut types) = (name.to_string(), Vec::new());
    let (mut blanks, mut patterns, mut comparing, mut putting, mut taking) = (vec![], vec![], vec![], vec![], vec![]);
    for (path, fields) in variants {
        let members: Vec<Member> = fields.members().collect();
        let bindings =
            |prefix: &str| (0..members.len()).map(|at| format_ident!("{prefix}{at}")).collect::<Vec<Ident>>();
        let (ours, theirs) = (bindings("our"), bindings("their"));
        let (our, their) = (quote!(#path { #(#members: #ours),* }), quote!(#path { #(#members: #theirs),* }));

        names += &quote!(#path #(.#members)*).to_string().split_whitespace().collect::<String>();
        types.extend(fields.iter().map(|field| &field.ty));
        blanks.push(quote!(#path { #(#members: Exact::BLANK),* }));
        patterns.push(quote!(#path { .. }));
        comparing.push(quote!((#our, #their) => true #(&& #ours.is_same(#theirs))*));
        putting.push(quote!((#our, #their) => { #(#ours.put_change(#theirs, writer);)* }));
        taking.push(quote!(#our => { #(#ours.take_change(reader)?;)* }));
    }

    // A variant that differs from the base's is encoded as a delta against a blank of that variant.
    let (blank, numbers) = (&blanks[0], (0..blanks.len() as u32).collect::<Vec<u32>>());
    let put_variant = is_enum.then(|| {
        quote! {
            let (number, blank) = match self { #(#patterns => (#numbers, #blanks)),* };
            writer.small(number);
            let base = if discriminant(self) == discriminant(base) { base } else { &blank };
        }
    });
    let take_variant = is_enum.then(|| {
        quote! {
            let blank = match reader.small().ok()? { #(#numbers => #blanks,)* _ => return None };
            if discriminant(self) != discriminant(&blank) {
                *self = blank;
            }
        }
    });

    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[allow(unreachable_patterns, unused_imports)]
        const _: () = {
            use crate::stored::bits::{Reader, Writer};
            use crate::stored::exact::{Exact, layout};
            use core::mem::discriminant;

            #[automatically_derived]
            impl #parameters Exact for #name #arguments #bounds {
                const LAYOUT: u32 = layout(#names, &[#(<#types as Exact>::LAYOUT),*]);
                const BLANK: Self = #blank;

                #[inline(never)]
                fn is_same(&self, other: &Self) -> bool {
                    match (self, other) { #(#comparing,)* _ => false }
                }

                fn write_delta(&self, base: &Self, writer: &mut Writer) {
                    #put_variant
                    match (self, base) { #(#putting)* _ => {} }
                }

                fn read_delta(&mut self, reader: &mut Reader) -> Option<()> {
                    #take_variant
                    match self { #(#taking)* }
                    Some(())
                }
            }
        };
    }
    .into()
}
