//! The type declarations of one Go file, read with tree-sitter.

use std::ffi::OsString;
use std::rc::Rc;

use tree_sitter::{Node, Parser};

use super::build::Source;
use super::comments::{Comments, Markers, descendants};
use super::{OPENAPI_GEN, tag};

/// How far into `[]*[]…` a type is read. The rules look three levels deep at most.
const MAX_TYPE_DEPTH: usize = 8;

pub(super) struct ParsedFile {
    pub package_name: Option<String>,
    pub declarations: Vec<Declaration>,
    /// Whether any comment says `+k8s:openapi-gen=true`.
    pub asks_for_openapi: bool,
    /// The line of the first syntax error that could hide or alter a type.
    pub syntax_error: Option<usize>,
}

/// What the names in a file's types are looked up in.
pub(super) struct File {
    pub name: OsString,
    pub imports: Vec<Import>,
}

pub(super) struct Import {
    pub alias: Option<String>,
    pub path: String,
}

pub(super) struct Declaration {
    pub name: String,
    pub parameters: Vec<String>,
    pub is_alias: bool,
    pub definition: Type,
    pub markers: Markers,
    pub file: Rc<File>,
    pub line: usize,
}

impl Declaration {
    /// gengo names a generic type with its parameters: `Pair[K,V]`.
    pub(super) fn reported_name(&self) -> String {
        if self.parameters.is_empty() {
            return self.name.clone();
        }
        format!("{}[{}]", self.name, self.parameters.join(","))
    }
}

/// A type as written, as far as the rules tell types apart.
#[derive(Clone)]
pub(super) enum Type {
    Named { qualifier: Option<String>, name: String },
    Parameter(String),
    Pointer(Box<Type>),
    Slice(Box<Type>),
    Struct(Rc<[Field]>),
    Other,
}

pub(super) struct Field {
    pub name: String,
    pub is_embedded: bool,
    pub of_type: Type,
    pub tag: String,
    pub markers: Markers,
    /// Markers above a blank line, which controller-gen reads and openapi-gen does not.
    pub detached_markers: Markers,
    pub line: usize,
}

/// Whether parsing could find a type. Generated protobuf code is most of an API module's bytes, and declares none.
pub(super) fn may_declare_types(text: &str) -> bool {
    text.match_indices("type").any(|(at, keyword)| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        before.ends_with(['\n', ';', '/'])
            && !before.ends_with("//")
            && text[at + keyword.len()..].starts_with([' ', '\t', '\r', '\n', '(', '/'])
    })
}

pub(super) fn parse(source: &Source) -> ParsedFile {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_go::LANGUAGE.into()).expect("the grammar's ABI is one that tree-sitter supports");
    // The grammar wants a terminator after the last declaration; Go does not.
    let text = format!("{}\n", source.text);
    let tree = parser.parse(&text, None).expect("the parser has a language and no timeout");
    let root = tree.root_node();
    let reader = Reader { text: &text, rows: text.lines().collect(), comments: Comments::of(root, &text) };

    let top_level = |kind| children(root).into_iter().filter(move |node| node.kind() == kind);
    let imports = top_level("import_declaration").flat_map(descendants).filter_map(|node| reader.import(node));
    let file = Rc::new(File { name: source.name.clone(), imports: imports.collect() });
    let specs = top_level("type_declaration").flat_map(children);
    ParsedFile {
        package_name: top_level("package_clause").flat_map(children).next().map(|name| reader.text(name)),
        declarations: specs.filter_map(|spec| reader.declaration(spec, &file)).collect(),
        asks_for_openapi: reader.comments.anywhere(OPENAPI_GEN, "true"),
        syntax_error: syntax_error(root, &text),
    }
}

/// Code may use syntax newer than the grammar. An error there is harmless unless it swallowed a type declaration.
fn syntax_error(root: Node<'_>, text: &str) -> Option<usize> {
    let is_harmless = |node: &Node<'_>| {
        matches!(node.kind(), "function_declaration" | "method_declaration" | "var_declaration" | "const_declaration")
            && !text[node.byte_range()].contains("\ntype ")
    };
    let mut parts = root.is_error().then_some(root).into_iter().chain(children(root));
    let broken = parts.find(|node| node.has_error() && !is_harmless(node))?;
    let place = descendants(broken).find(|node| node.is_error() || node.is_missing()).unwrap_or(broken);
    Some(place.start_position().row + 1)
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn names(node: Node<'_>) -> Vec<Node<'_>> {
    node.children_by_field_name("name", &mut node.walk()).filter(Node::is_named).collect()
}

struct Reader<'a> {
    text: &'a str,
    rows: Vec<&'a str>,
    comments: Comments,
}

impl Reader<'_> {
    fn text(&self, node: Node<'_>) -> String {
        self.text[node.byte_range()].to_owned()
    }

    fn part(&self, node: Node<'_>, name: &str) -> Option<String> {
        node.child_by_field_name(name).map(|part| self.text(part))
    }

    fn import(&self, spec: Node<'_>) -> Option<Import> {
        Some(Import { path: tag::unquote(&self.part(spec, "path")?)?, alias: self.part(spec, "name") })
    }

    fn declaration(&self, spec: Node<'_>, file: &Rc<File>) -> Option<Declaration> {
        let row = spec.start_position().row;
        let parameters = spec.child_by_field_name("type_parameters").into_iter().flat_map(children).flat_map(names);
        let parameters: Vec<_> = parameters.map(|name| self.text(name)).collect();
        Some(Declaration {
            name: self.part(spec, "name").filter(|name| name != "_")?,
            is_alias: spec.kind() == "type_alias",
            definition: self.read_type(spec.child_by_field_name("type"), &parameters, 0),
            parameters,
            markers: self.comments.above(row),
            file: Rc::clone(file),
            line: row + 1,
        })
    }

    fn read_type(&self, node: Option<Node<'_>>, parameters: &[String], depth: usize) -> Type {
        let Some(node) = node.filter(|_| depth < MAX_TYPE_DEPTH) else { return Type::Other };
        let inner = |node| self.read_type(node, parameters, depth + 1);
        match node.kind() {
            "type_identifier" if parameters.contains(&self.text(node)) => Type::Parameter(self.text(node)),
            "type_identifier" => Type::Named { qualifier: None, name: self.text(node) },
            "qualified_type" => {
                Type::Named { qualifier: self.part(node, "package"), name: self.part(node, "name").unwrap_or_default() }
            }
            "generic_type" => inner(node.child_by_field_name("type")),
            "parenthesized_type" => inner(children(node).pop()),
            "pointer_type" => Type::Pointer(Box::new(inner(children(node).pop()))),
            "slice_type" => Type::Slice(Box::new(inner(node.child_by_field_name("element")))),
            "struct_type" => {
                let fields = children(node).into_iter().flat_map(children);
                Type::Struct(fields.flat_map(|field| self.fields(field, parameters, depth + 1)).collect())
            }
            _ => Type::Other,
        }
    }

    fn fields(&self, node: Node<'_>, parameters: &[String], depth: usize) -> Vec<Field> {
        let of_type = self.read_type(node.child_by_field_name("type"), parameters, depth);
        let field = |name: String, at: Node<'_>, is_embedded, of_type| {
            let row = at.start_position().row;
            Field {
                name,
                is_embedded,
                of_type,
                tag: self.part(node, "tag").and_then(|literal| tag::unquote(&literal)).unwrap_or_default(),
                markers: self.comments.above(row),
                detached_markers: self.comments.detached(row, &self.rows),
                line: row + 1,
            }
        };
        match (&names(node)[..], &of_type) {
            ([], Type::Named { name, .. }) if self.text[node.byte_range()].starts_with('*') => {
                vec![field(name.clone(), node, true, Type::Pointer(Box::new(of_type.clone())))]
            }
            ([], Type::Named { name, .. }) => vec![field(name.clone(), node, true, of_type.clone())],
            (names, _) => names.iter().map(|name| field(self.text(*name), *name, false, of_type.clone())).collect(),
        }
    }
}
