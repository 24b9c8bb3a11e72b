//! There are no circular imports between the files of a folder or between top-level modules, in the core and the hosts.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItemFn, Item, ItemMod, ItemUse, UseTree, Visibility};

type Path = Vec<String>;
/// What each file or folder imports.
type Edges = BTreeMap<String, BTreeSet<String>>;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[derive(Default)]
struct Module {
    /// The module that owns its file. That is itself, unless it is inline.
    file: Path,
    imports: BTreeMap<String, Path>,
    /// The modules that it re-exports everything from.
    globs: Vec<Path>,
    items: BTreeSet<String>,
    mentions: Vec<Path>,
}

struct Crate<'a> {
    read: &'a dyn Fn(&str) -> String,
    modules: BTreeMap<Path, Module>,
    current: Path,
}

fn is_test(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let tokens = attribute.meta.require_list().map_or(String::new(), |list| list.tokens.to_string());
        let needs_test = tokens == "test" || tokens.replace(' ', "").starts_with("all(test,");
        attribute.path().is_ident("test") || attribute.path().is_ident("cfg") && needs_test
    })
}

impl Crate<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.current.clone()).or_default()
    }

    fn load(&mut self) {
        self.module().file = self.current.clone();
        let name = if self.current.is_empty() { "lib".into() } else { self.current.join("/") };
        self.visit_file(&syn::parse_file(&(self.read)(&name)).expect(&name));
    }

    fn import(&mut self, prefix: &[String], tree: &UseTree, is_export: bool) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(step) => return self.import(&with(&step.ident), &step.tree, is_export),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(prefix, tree, is_export)),
            UseTree::Name(leaf) if leaf.ident == "self" => (prefix[prefix.len() - 1].clone(), with(&leaf.ident)),
            UseTree::Name(leaf) => (leaf.ident.to_string(), with(&leaf.ident)),
            UseTree::Rename(leaf) => (leaf.rename.to_string(), with(&leaf.ident)),
            UseTree::Glob(_) if is_export => return self.module().globs.push(prefix.to_vec()),
            UseTree::Glob(_) => ("*".into(), [prefix, &["self".into()]].concat()),
        };
        self.module().mentions.extend((!is_export).then(|| path.clone()));
        // `use some_macro;` would resolve to itself for ever.
        self.module().imports.extend((path[0] != name).then_some((name, path)));
    }

    /// The module that defines `path`, as written in `from`. An external item counts as defined where it is imported.
    fn resolve(&self, from: &[String], path: &[String]) -> Path {
        let Some((first, rest)) = path.split_first() else { return from.to_vec() };
        let child = [from, &path[..1]].concat();
        match (first.as_str(), self.modules[from].imports.get(first)) {
            ("crate", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&from[..from.len() - 1], rest),
            ("self", _) => self.resolve(from, rest),
            _ if self.modules.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(import)) => self.resolve(from, &[import, rest].concat()),
            _ => {
                let mut globbed = self.modules[from]
                    .globs
                    .iter()
                    .filter_map(|glob| self.modules.get_key_value(&[from, glob].concat()));
                globbed.find(|(_, module)| module.items.contains(first)).map_or(from, |(name, _)| name).to_vec()
            }
        }
    }
}

impl Visit<'_> for Crate<'_> {
    fn visit_item(&mut self, item: &Item) {
        macro_rules! is_test {
            ($($kind:ident)*) => { match item { $(Item::$kind(item) => is_test(&item.attrs),)* _ => false } };
        }
        macro_rules! name {
            ($($kind:ident)*) => { match item { $(Item::$kind(item) => Some(&item.ident),)* Item::Fn(item) => Some(&item.sig.ident), _ => None } };
        }
        self.module().items.extend(name!(Const Enum Static Struct Trait Type).map(ToString::to_string));
        if !is_test!(Const Enum Fn Impl Mod Static Struct Trait Type Use) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item_fn(&mut self, method: &ImplItemFn) {
        if !is_test(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        let file = self.module().file.clone();
        self.current.push(item.ident.to_string());
        self.module().file = file;
        if item.content.is_some() {
            visit::visit_item_mod(self, item)
        } else {
            self.load()
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.import(&[], &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Path = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        // A lone name is never a module, though a variable may be named after one.
        if names.len() > 1 || !self.modules.contains_key(&[&self.current[..], &names].concat()) {
            self.module().mentions.push(names);
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, _: &syn::Macro) {}
    fn visit_visibility(&mut self, _: &Visibility) {}
}

fn rust_imports(read: &dyn Fn(&str) -> String) -> Edges {
    let mut all = Crate { read, modules: BTreeMap::new(), current: Path::new() };
    all.load();
    let mut edges = Edges::new();
    for (name, Module { file: from, mentions, .. }) in &all.modules {
        for to in mentions.iter().map(|path| &all.modules[&all.resolve(name, path)].file).filter(|&to| to != from) {
            // The edge is between entries of the deepest folder that holds both ends.
            let depth = from.iter().zip(to).take_while(|(a, b)| a == b).count();
            let entry = |file: &Path| [&file[..], &["mod.rs".into()]].concat()[..=depth].join("/");
            edges.entry(entry(from)).or_default().insert(entry(to));
        }
    }
    edges
}

/// The imports between the files of one folder, including type-only imports.
fn typescript_imports(folder: &str) -> Edges {
    let files = std::fs::read_dir(format!("{REPOSITORY}/{folder}")).expect(folder).map(|entry| entry.unwrap().path());
    let imports_of = |file: std::path::PathBuf| {
        let (name, text) = (file.file_name()?.to_str()?.strip_suffix(".ts")?, std::fs::read_to_string(&file).ok()?);
        let imports =
            text.split(" from \"./").skip(1).filter_map(|rest| rest.split_once(".js\"")).map(|(name, _)| name.into());
        Some((name.into(), imports.collect()))
    };
    files.filter_map(imports_of).collect()
}

/// The shortest cycle from each file or folder that sorts first in a cycle.
fn circles(edges: &Edges) -> Vec<String> {
    let circle_from = |start: &String| {
        let (mut trails, mut seen) = (VecDeque::from([(start, start.clone())]), BTreeSet::new());
        while let Some((end, trail)) = trails.pop_front() {
            for next in edges.get(end).into_iter().flatten().filter(|&next| next >= start && seen.insert(next)) {
                if next == start {
                    return Some(format!("{trail} -> {next}"));
                }
                trails.push_back((next, format!("{trail} -> {next}")));
            }
        }
        None
    };
    edges.keys().filter_map(circle_from).collect()
}

#[test]
fn imports_form_no_circle() {
    let crates = ". hosts/bevy hosts/c hosts/godot hosts/planner hosts/web tools/import";
    let rust = crates.split(' ').map(|folder| {
        let read = |name: &str| std::fs::read_to_string(format!("{REPOSITORY}/{folder}/src/{name}.rs"));
        (folder, rust_imports(&|name| read(name).or_else(|_| read(&format!("{name}/mod"))).expect(name)))
    });
    let typescript = ["hosts/web/js", "hosts/web/js/three", "hosts/web/playground/src"]
        .map(|folder| (folder, typescript_imports(folder)));
    let mut found = Vec::new();
    for (folder, edges) in rust.chain(typescript) {
        assert!(edges.values().any(|imports| !imports.is_empty()), "{folder} has no imports");
        found.extend(circles(&edges).iter().map(|circle| format!("{folder}: {circle}")));
    }
    assert!(found.is_empty(), "imports form circles:\n{}", found.join("\n"));
}

#[test]
fn planted_circles_are_found() {
    let with_leaf = |leaf: &str| {
        let lib = ("lib", "mod a; mod b; mod c; pub use a::Leaf; pub use b::B; pub use c::*;");
        let a = ("a", "mod leaf; pub use leaf::Leaf; struct Parent(Leaf);");
        let files = BTreeMap::from([
            lib,
            a,
            ("a/leaf", leaf),
            ("b", "pub struct B(crate::Leaf);"),
            ("c", "pub struct Globbed(crate::Leaf);"),
        ]);
        circles(&rust_imports(&|name| files[name].into()))
    };
    assert_eq!(with_leaf("use crate::B;"), ["a -> b -> a"]);
    assert_eq!(with_leaf("fn f(_: super::Parent) {}"), ["a/leaf -> a/mod.rs -> a/leaf"]);
    assert_eq!(with_leaf("use crate::Globbed;"), ["a -> c -> a"]);
    assert!(with_leaf("#[cfg(test)] use crate::B; crate::b::m!(crate::B); pub(super) struct Leaf;").is_empty());
}
