//! Import paths to folders and back, from go.mod and go.work files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::files::read_text;

/// The modules that the given paths lie in, and where those find their dependencies.
pub(super) struct Modules {
    by_root: BTreeMap<PathBuf, Module>,
    cache: Option<PathBuf>,
}

#[derive(Default)]
struct Module {
    /// `None` for a workspace.
    path: Option<String>,
    /// Module paths that `replace` points at a folder.
    replaced: Vec<(String, PathBuf)>,
    /// Module paths, each with the `path@version` that stands in the module cache. Replacements come first.
    required: Vec<(String, String)>,
    /// The folders of a workspace's modules.
    used: Vec<PathBuf>,
}

impl Modules {
    /// `dirs` are canonical.
    pub(super) fn around<'a>(dirs: impl Iterator<Item = &'a Path>, cache: Option<PathBuf>) -> Result<Self, Error> {
        let mut modules = Self { by_root: BTreeMap::new(), cache };
        for dir in dirs {
            for file in ["go.mod", "go.work"] {
                if let Some(root) = dir.ancestors().find(|root| root.join(file).is_file()) {
                    modules.add(root)?;
                }
            }
        }
        let used = modules.by_root.values().flat_map(|module| &module.used);
        for root in used.filter_map(|root| root.canonicalize().ok()).collect::<Vec<_>>() {
            modules.add(&root)?;
        }
        Ok(modules)
    }

    fn add(&mut self, root: &Path) -> Result<(), Error> {
        if !self.by_root.contains_key(root) {
            let mut module = Module::default();
            for file in ["go.mod", "go.work"].map(|file| root.join(file)).iter().filter(|file| file.is_file()) {
                module.read(&read_text(file)?, root);
            }
            self.by_root.insert(root.to_owned(), module);
        }
        Ok(())
    }

    pub(super) fn import_path(&self, dir: &Path) -> Option<String> {
        let (root, module) = dir.ancestors().find_map(|root| Some((root, self.by_root.get(root)?)))?;
        let below: Vec<_> = dir.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        match below.first() {
            None => module.path.clone(),
            Some(first) if first == "vendor" => Some(below[1..].join("/")),
            Some(_) => Some(format!("{}/{}", module.path.as_ref()?, below.join("/"))),
        }
    }

    /// The canonical folder of an imported package. Modules that were given win over copies of them, and the
    /// importer's own module is asked first.
    pub(super) fn locate(&self, import: &str, importer: &Path) -> Option<PathBuf> {
        if import.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return None;
        }
        let mut modules: Vec<_> = self.by_root.iter().rev().collect();
        modules.sort_by_key(|(root, _)| !importer.starts_with(root));
        let inside = |module: &str, root: &Path| Some(root.join(Path::new(import).strip_prefix(module).ok()?));

        let given = modules.iter().filter_map(|(root, module)| inside(module.path.as_ref()?, root));
        let dependencies = modules.iter().flat_map(|(root, module)| {
            let replaced = module.replaced.iter().filter_map(|(path, root)| inside(path, root));
            let cached = module.required.iter().filter_map(|(path, at)| inside(path, &self.cache.as_ref()?.join(at)));
            std::iter::once(root.join("vendor").join(import)).chain(replaced).chain(cached)
        });
        given.chain(dependencies).find(|dir| dir.is_dir())?.canonicalize().ok()
    }
}

impl Module {
    fn read(&mut self, text: &str, root: &Path) {
        let mut block = None;
        for line in text.lines() {
            let code = line.split_once("//").map_or(line, |(code, _)| code);
            let words = code.split_whitespace().map(|word| word.trim_matches(['"', '`']));
            match block.into_iter().chain(words).collect::<Vec<_>>()[..] {
                [verb, "("] => block = Some(verb),
                [_, ")"] => block = None,
                ["module", path] => self.path = Some(path.into()),
                ["use", dir] => self.used.push(root.join(dir)),
                ["require", path, version] => self.required.push((path.into(), cache_name(path, version))),
                ["replace", path, .., "=>", dir] => self.replaced.push((path.into(), root.join(dir))),
                ["replace", path, .., "=>", other, version] => {
                    self.required.insert(0, (path.into(), cache_name(other, version)));
                }
                _ => {}
            }
        }
    }
}

/// The module cache writes a capital as `!` and the small letter, to survive file systems that ignore case.
fn cache_name(path: &str, version: &str) -> String {
    let escape = |c: char| if c.is_ascii_uppercase() { format!("!{}", c.to_ascii_lowercase()) } else { c.into() };
    format!("{path}@{version}").chars().map(escape).collect()
}
