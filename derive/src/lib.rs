//! `#[derive(Exact)]`, which gives a private type of clamber's its place in a saved state's exact part.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields, Ident, Member, parse_macro_input};

/// Implements `crate::stored::exact::Exact` for a struct or an enum, field by field.
#[proc_macro_derive(Exact)]
pub fn derive_exact(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let DeriveInput { ident: name, generics, data, .. } = parse_macro_input!(input);
    // A struct is treated as an enum of one variant, whose number is not written.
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
    let read_number = if is_enum { quote!(reader.small()?) } else { quote!(0) };

    let (mut names, mut types) = (name.to_string(), Vec::new());
    let (mut comparing, mut putting, mut taking) = (Vec::new(), Vec::new(), Vec::new());
    for (number, (path, fields)) in (0_u32..).zip(variants) {
        let members: Vec<Member> = fields.members().collect();
        let bindings =
            |prefix: &str| (0..members.len()).map(|at| format_ident!("{prefix}{at}")).collect::<Vec<Ident>>();
        let (ours, theirs) = (bindings("our"), bindings("their"));
        let base_of =
            |member: &Member| quote!(if let Some(#path { #member: it, .. }) = base { Some(it) } else { None });
        let bases: Vec<TokenStream> = members.iter().map(base_of).collect();
        let write_number = is_enum.then(|| quote!(writer.small(#number);));

        names += &quote!(#path #(#members)*).to_string().split_whitespace().collect::<String>();
        types.extend(fields.iter().map(|field| &field.ty));
        comparing.push(quote! {
            (#path { #(#members: #ours),* }, #path { #(#members: #theirs),* }) => true #(&& #ours.is_same(#theirs))*
        });
        putting.push(quote!(#path { #(#members: #ours),* } => { #write_number #(#ours.put_change(#bases, writer);)* }));
        taking.push(quote!(#number => Ok(#path { #(#members: Exact::take_change(#bases, reader)?),* })));
    }

    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[allow(unreachable_patterns, unused_variables)]
        const _: () = {
            use crate::stored::bits::{Reader, UNKNOWN, Writer};
            use crate::stored::exact::{Exact, layout};

            #[automatically_derived]
            impl #parameters Exact for #name #arguments #bounds {
                const LAYOUT: u32 = layout(#names, &[#(<#types as Exact>::LAYOUT),*]);

                fn is_same(&self, other: &Self) -> bool {
                    match (self, other) { #(#comparing,)* _ => false }
                }

                fn put_parts(&self, base: Option<&Self>, writer: &mut Writer) {
                    match self { #(#putting)* }
                }

                fn take_parts(base: Option<&Self>, reader: &mut Reader) -> Result<Self, crate::Error> {
                    match #read_number { #(#taking,)* _ => Err(UNKNOWN) }
                }
            }
        };
    }
    .into()
}
