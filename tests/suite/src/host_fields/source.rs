//! What a host declares and sets, from its source.

use std::collections::BTreeSet;
use std::path::Path;
use syn::visit::{self, Visit};
use syn::{Expr, ExprAssign, ExprField, ExprMethodCall, ExprReference, Item, Member, PathSegment};

#[derive(Default)]
pub struct Source {
    items: Vec<Item>,
    /// Fields that are assigned, borrowed mutably, or given to a `with_*` setter.
    set: BTreeSet<String>,
    /// Each `variable.field`.
    read: BTreeSet<(String, String)>,
    signals: Vec<String>,
}

impl Source {
    pub fn read(folder: &str, files: &[&str]) -> Self {
        let mut source = Self::default();
        for file in files {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join(file);
            let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            let parsed = syn::parse_file(&text).unwrap();
            source.visit_file(&parsed);
            source.items.extend(parsed.items);
        }
        source
    }

    pub fn sets(&self, field: &str) -> bool {
        self.set.contains(field)
    }

    pub fn reads(&self, variable: &str, field: &str) -> bool {
        self.read.contains(&(variable.into(), field.into()))
    }

    pub fn signals(&self) -> &[String] {
        &self.signals
    }

    /// The dotted path of each field of a struct, and of those of the structs in these files that it holds.
    pub fn paths_of(&self, name: &str) -> Vec<String> {
        let structs = self.items.iter().filter_map(|item| if let Item::Struct(it) = item { Some(it) } else { None });
        let mut paths = Vec::new();
        for field in structs.filter(|it| it.ident == name).flat_map(|it| &it.fields) {
            let (field_name, mut types) = (field.ident.as_ref().unwrap().to_string(), TypeNames::default());
            types.visit_type(&field.ty);
            paths.extend(types.0.iter().flat_map(|it| self.paths_of(it)).map(|path| format!("{field_name}.{path}")));
            paths.push(field_name);
        }
        paths
    }

    /// In lower case.
    pub fn variants_of(&self, name: &str) -> Vec<String> {
        let enums = self.items.iter().filter_map(|item| if let Item::Enum(it) = item { Some(it) } else { None });
        let variants = enums.filter(|it| it.ident == name).flat_map(|it| &it.variants);
        variants.map(|variant| variant.ident.to_string().to_lowercase()).collect()
    }

    fn note_set(&mut self, place: &Expr) {
        match place {
            Expr::Tuple(tuple) => tuple.elems.iter().for_each(|place| self.note_set(place)),
            Expr::Array(array) => array.elems.iter().for_each(|place| self.note_set(place)),
            // `self.field` is the host's own.
            Expr::Field(ExprField { base, member: Member::Named(name), .. }) if !matches!(&**base, Expr::Path(variable) if variable.path.is_ident("self")) =>
            {
                self.set.insert(name.to_string());
                self.note_set(base);
            }
            _ => {}
        }
    }
}

impl Visit<'_> for Source {
    fn visit_expr_assign(&mut self, assignment: &ExprAssign) {
        self.note_set(&assignment.left);
        visit::visit_expr_assign(self, assignment);
    }

    fn visit_expr_reference(&mut self, reference: &ExprReference) {
        if reference.mutability.is_some() {
            self.note_set(&reference.expr);
        }
        visit::visit_expr_reference(self, reference);
    }

    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        self.set.extend(call.method.to_string().strip_prefix("with_").map(str::to_owned));
        if call.method == "iter_mut" {
            self.note_set(&call.receiver);
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_field(&mut self, field: &ExprField) {
        if let (Expr::Path(variable), Member::Named(name)) = (&*field.base, &field.member) {
            self.read.extend(variable.path.get_ident().map(|variable| (variable.to_string(), name.to_string())));
        }
        visit::visit_expr_field(self, field);
    }

    /// A `#[signal]` has no body, which syn keeps as bare tokens.
    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        if let syn::ImplItem::Verbatim(tokens) = item {
            let text = tokens.to_string();
            let name = text.split_once("# [signal] fn ").and_then(|(_, rest)| rest.split([' ', '(']).next());
            self.signals.extend(name.map(str::to_owned));
        }
        visit::visit_impl_item(self, item);
    }
}

#[derive(Default)]
struct TypeNames(Vec<String>);

impl Visit<'_> for TypeNames {
    fn visit_path_segment(&mut self, segment: &PathSegment) {
        self.0.push(segment.ident.to_string());
        visit::visit_path_segment(self, segment);
    }
}
