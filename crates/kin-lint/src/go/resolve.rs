//! What a type's name stands for, across packages. Mirrors the kinds that gengo's `walkType` gives.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::build;
use super::modules::Modules;
use super::syntax::{self, Declaration, Field, File, Type};
use crate::Error;

pub(super) const META_V1: &str = "k8s.io/apimachinery/pkg/apis/meta/v1";

/// Structs of meta/v1 that nearly every API uses, known without their source.
const META_V1_STRUCTS: &str =
    "TypeMeta ObjectMeta ListMeta Condition Time MicroTime Duration LabelSelector OwnerReference";
const STANDARD_LIBRARY: &str = "archive bufio bytes cmp compress container context crypto database debug embed encoding \
    errors expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime \
    slices sort strconv strings structs sync syscall testing text time unicode unique unsafe weak";
const SCALARS: &str = "bool string int int16 int32 int64 uint uint16 uint32 uint64 uintptr rune float32 float64";

/// Ends cycles such as `type A B; type B A`.
const MAX_STEPS: usize = 64;

pub(super) struct Package {
    pub path: String,
    dir: PathBuf,
    name: Option<String>,
    pub types: BTreeMap<String, Declaration>,
    /// Whether doc.go says `+k8s:openapi-gen=true`.
    pub is_switched_on: bool,
    pub syntax_error: Option<(OsString, usize)>,
}

/// A type as the rules see it.
pub(super) enum Shape {
    /// `name` is the import path, a dot and the type's name. There is no body for a struct known without its source.
    Struct {
        name: Option<String>,
        body: Option<Body>,
    },
    Pointer(Box<Shape>),
    Slice(Box<Shape>),
    Byte,
    Scalar,
    /// Maps, arrays, interfaces, functions, and slices with a name of their own.
    Other,
    Unknown(Unknown),
}

/// A struct's fields, and the scope their types are written in.
pub(super) struct Body {
    pub fields: Rc<[Field]>,
    pub package: Rc<Package>,
    pub file: Rc<File>,
    /// Whether the fields came from a generic type, whose arguments are not tracked.
    is_instance: bool,
}

pub(super) struct Unknown {
    pub name: String,
    /// Whether it is at least known to be a type of its own, and so no alias of a slice.
    pub is_defined: bool,
    /// The package that was not found, if that is the cause.
    pub missing_package: Option<String>,
}

/// Every package read so far. Imports are read when a type first needs them.
pub(super) struct Universe {
    pub modules: Modules,
    by_dir: HashMap<PathBuf, Rc<Package>>,
    by_import: HashMap<(PathBuf, String), Option<Rc<Package>>>,
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    package: &'a Rc<Package>,
    file: &'a Rc<File>,
    is_instance: bool,
    steps: usize,
}

impl Universe {
    pub(super) fn new(modules: Modules) -> Self {
        Self { modules, by_dir: HashMap::new(), by_import: HashMap::new() }
    }

    pub(super) fn load(&mut self, dir: &Path, path: &str) -> Result<Rc<Package>, Error> {
        if let Some(package) = self.by_dir.get(dir) {
            return Ok(Rc::clone(package));
        }
        let mut package = Package {
            path: path.to_owned(),
            dir: dir.to_owned(),
            name: None,
            types: BTreeMap::new(),
            is_switched_on: false,
            syntax_error: None,
        };
        for source in build::sources(dir)? {
            let is_doc = source.name == "doc.go";
            if is_doc || syntax::may_declare_types(&source.text) {
                let file = syntax::parse(&source);
                package.name = package.name.or(file.package_name);
                package.is_switched_on |= is_doc && file.asks_for_openapi;
                package.syntax_error = package.syntax_error.or(file.syntax_error.map(|line| (source.name, line)));
                package.types.extend(file.declarations.into_iter().map(|found| (found.name.clone(), found)));
            }
        }
        Ok(Rc::clone(self.by_dir.entry(dir.to_owned()).or_insert(Rc::new(package))))
    }

    /// What a declared type is made of.
    pub(super) fn underlying(&mut self, package: &Rc<Package>, declaration: &Declaration) -> Shape {
        self.shape(&declaration.definition, Scope { package, file: &declaration.file, is_instance: false, steps: 0 })
    }

    pub(super) fn field_shape(&mut self, body: &Body, field: &Field) -> Shape {
        let scope = Scope { package: &body.package, file: &body.file, is_instance: body.is_instance, steps: 0 };
        self.shape(&field.of_type, scope)
    }

    fn shape(&mut self, of_type: &Type, scope: Scope<'_>) -> Shape {
        let scope = Scope { steps: scope.steps + 1, ..scope };
        match of_type {
            Type::Named { name, .. } if scope.steps > MAX_STEPS => unknown(name.clone(), None),
            Type::Named { qualifier: Some(qualifier), name } => self.imported(qualifier, name, scope),
            Type::Named { qualifier: None, name } => self.unqualified(name, scope),
            Type::Parameter(name) if scope.is_instance => unknown(format!("the type argument {name}"), None),
            Type::Pointer(target) => Shape::Pointer(Box::new(self.shape(target, scope))),
            Type::Slice(element) => Shape::Slice(Box::new(self.shape(element, scope))),
            Type::Struct(fields) => {
                let (fields, package, file) = (Rc::clone(fields), Rc::clone(scope.package), Rc::clone(scope.file));
                Shape::Struct { name: None, body: Some(Body { fields, package, file, is_instance: scope.is_instance }) }
            }
            Type::Parameter(_) | Type::Other => Shape::Other,
        }
    }

    fn unqualified(&mut self, name: &str, scope: Scope<'_>) -> Shape {
        if let Some(shape) = self.declared(scope.package, name, scope.steps) {
            return shape;
        }
        match name {
            // gengo takes int8 for a byte too.
            "byte" | "uint8" | "int8" => return Shape::Byte,
            "any" | "error" | "complex64" | "complex128" => return Shape::Other,
            _ if is_among(SCALARS, name) => return Shape::Scalar,
            _ => {}
        }
        let mut dot_imports = scope.file.imports.iter().filter(|import| import.alias.as_deref() == Some("."));
        let found = dot_imports.find_map(|import| {
            let package = self.import(&import.path, scope.package)?;
            self.declared(&package, name, scope.steps)
        });
        found.unwrap_or_else(|| unknown(name.to_owned(), None))
    }

    fn imported(&mut self, qualifier: &str, name: &str, scope: Scope<'_>) -> Shape {
        let Some(path) = self.import_named(qualifier, scope) else {
            return unknown(format!("{qualifier}.{name}"), Some(qualifier));
        };
        let full_name = format!("{path}.{name}");
        if let Some(package) = self.import(path, scope.package) {
            return self.declared(&package, name, scope.steps).unwrap_or_else(|| unknown(full_name, None));
        }
        match path {
            META_V1 if is_among(META_V1_STRUCTS, name) => Shape::Struct { name: Some(full_name), body: None },
            "time" if name == "Duration" => Shape::Scalar,
            _ if is_among(STANDARD_LIBRARY, path.split('/').next().unwrap_or(path)) => defined(full_name),
            _ => unknown(full_name, Some(path)),
        }
    }

    fn declared(&mut self, package: &Rc<Package>, name: &str, steps: usize) -> Option<Shape> {
        let declaration = package.types.get(name)?;
        let scope = Scope { package, file: &declaration.file, is_instance: !declaration.parameters.is_empty(), steps };
        Some(match self.shape(&declaration.definition, scope) {
            shape if declaration.is_alias => shape,
            Shape::Struct { body, .. } => Shape::Struct { name: Some(format!("{}.{name}", package.path)), body },
            Shape::Slice(_) => Shape::Other,
            Shape::Byte => Shape::Scalar,
            Shape::Unknown(inner) => defined(inner.name),
            shape => shape,
        })
    }

    /// The import that a qualifier means. Without an alias it is the package's own name, which is usually, but not
    /// always, the end of its path.
    fn import_named<'a>(&mut self, qualifier: &str, scope: Scope<'a>) -> Option<&'a str> {
        let imports = &scope.file.imports;
        if let Some(import) = imports.iter().find(|import| import.alias.as_deref() == Some(qualifier)) {
            return Some(&import.path);
        }
        let plain = imports.iter().filter(|import| import.alias.is_none()).map(|import| import.path.as_str());
        let (likely, others): (Vec<_>, Vec<_>) = plain.partition(|path| path.rsplit('/').next() == Some(qualifier));
        let mut name_of = |path: &str| self.import(path, scope.package).and_then(|package| package.name.clone());
        let by_path = likely.into_iter().find(|path| name_of(path).is_none_or(|name| name == qualifier));
        by_path.or_else(|| others.into_iter().find(|path| name_of(path).is_some_and(|name| name == qualifier)))
    }

    /// An import that cannot be read or parsed counts as not found, and the fields that need it say so.
    fn import(&mut self, path: &str, importer: &Package) -> Option<Rc<Package>> {
        let key = (importer.dir.clone(), path.to_owned());
        if let Some(known) = self.by_import.get(&key) {
            return known.clone();
        }
        let package = self.modules.locate(path, &importer.dir).and_then(|dir| self.load(&dir, path).ok());
        let package = package.filter(|package| package.syntax_error.is_none());
        self.by_import.insert(key, package.clone());
        package
    }
}

fn unknown(name: String, missing_package: Option<&str>) -> Shape {
    Shape::Unknown(Unknown { name, is_defined: false, missing_package: missing_package.map(String::from) })
}

fn defined(name: String) -> Shape {
    Shape::Unknown(Unknown { name, is_defined: true, missing_package: None })
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
