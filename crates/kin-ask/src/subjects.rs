//! The parameters that say where to look, and at what.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use kin_core::{Extractor, FieldSelector, Ref, Rules, Scope, Selector, Stacks, Subject, Subjects, View, first_few};
use kin_source::{Source, open_text};

use crate::{Error, Filenames, Setting};

const MAX_NAMES_BYTES: u64 = 64 << 20;

#[derive(Clone, Default, clap::Args)]
pub struct Where {
    /// The namespace to look in [default: the context's; in files, any]
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Look in every namespace
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
}

impl Where {
    /// The namespace that was named, even beside `all_namespaces`.
    pub fn named(&self) -> Option<&str> {
        self.namespace.as_deref().filter(|name| !name.is_empty())
    }

    pub fn scope_or(&self, otherwise: Scope) -> Scope {
        if self.all_namespaces {
            Scope::All
        } else {
            self.named().map_or(otherwise, |name| Scope::Namespace(name.into()))
        }
    }
}

/// Refuses what could not stand in the path of a request to the cluster.
pub fn check_namespace(name: &str) -> Result<(), Error> {
    let is_name = name.len() <= 253 && ![".", ".."].contains(&name) && !name.contains(['/', '%']);
    if is_name { Ok(()) } else { Err(Error::usage("namespace: not the name of a namespace")) }
}

#[derive(clap::Args)]
pub struct Which {
    /// Objects as kubectl takes them: deploy/web, widgets.example.io/w1, release/NAME for Helm, or a kind alone;
    /// if kin was given a Pulumi or Terraform state, also a URN, an address or a resource's name
    ///
    /// A lone `-` reads them from standard input, as -o name prints them.
    #[arg(value_name = "SUBJECT")]
    pub subject: Vec<String>,
    /// Only subjects with these labels, such as app=web,tier!=cache
    #[arg(short = 'l', long)]
    selector: Option<Selector>,
    /// Only subjects with these fields, such as status.phase=Failed
    // With a hint it is no parameter of a server, whose own account would do the selecting.
    #[arg(long, value_name = "SELECTOR", value_hint = ValueHint::Other)]
    field_selector: Option<FieldSelector>,
    #[command(flatten)]
    manifests: Filenames,
    /// Pass over a subject that does not exist
    #[arg(long, hide = true)]
    ignore_not_found: bool,
}

impl Which {
    /// Their scope is left for [`Asker::scoped`](crate::Asker::scoped).
    pub fn parse(&self, setting: &Setting) -> Result<Subjects, Error> {
        let state = setting.has_state.then_some(&*setting.state as &dyn Stacks);
        let subjects = if self.subject == ["-"] && !setting.is_served {
            Subjects::parse_lines(&self.read_names(setting)?, state)
        } else {
            Subjects::parse_with_state(&self.subject, Scope::Unstated, self.selector.clone(), state)
        };
        let mut subjects = subjects.map_err(Error::usage)?;
        subjects.ignores_absent = self.ignore_not_found;
        subjects.select_by(self.field_selector.clone().unwrap_or_default()).map_err(Error::usage)?;
        if !self.manifests.is_empty() {
            subjects.given = self.read_files(setting)?;
        }
        Ok(subjects)
    }

    /// For a question that has no meaning for every object at once.
    pub fn parse_named(&self, setting: &Setting) -> Result<Subjects, Error> {
        if self.subject.is_empty() && self.selector.is_none() && self.manifests.is_empty() {
            return Err(Error::usage("name an object, such as deploy/web or ns/shop, or give a selector"));
        }
        self.parse(setting)
    }

    pub fn selects_by_field(&self) -> bool {
        self.field_selector.is_some()
    }

    fn read_names(&self, setting: &Setting) -> Result<String, Error> {
        if setting.reads_stdin {
            return Err(Error::usage("only one of -, --from and --state can read standard input"));
        } else if self.selector.is_some() || !self.manifests.is_empty() {
            return Err(Error::usage("- cannot be combined with -l, -f or -k"));
        }
        let mut text = String::new();
        let read =
            open_text(Path::new("-")).and_then(|input| input.take(MAX_NAMES_BYTES + 1).read_to_string(&mut text));
        match read {
            Ok(size) if size as u64 <= MAX_NAMES_BYTES => Ok(text),
            Ok(_) => Err(Error::Unanswerable(format!("the names exceed the limit of {} MiB", MAX_NAMES_BYTES >> 20))),
            Err(error) => Err(Error::Unanswerable(format!("standard input: {error}"))),
        }
    }

    fn read_files(&self, setting: &Setting) -> Result<Vec<Ref>, Error> {
        let mut files = self.manifests.open(setting)?;
        // As in kubectl delete, the labels that count are the manifest's, whatever the object has.
        files.selector.clone_from(&self.selector);
        let manifests = Source::read(&files, &Extractor::new(Rules::unlinked()))?;
        let graph = manifests.graph();
        graph.warnings.iter().for_each(setting.warn);
        // Subjects that are silently left out would make a deletion look smaller than it is.
        if !graph.coverage.flaws.is_empty() {
            return Err(Error::Unanswerable("some of the manifests given with -f could not be read".into()));
        } else if graph.is_empty() && self.selector.is_some() {
            return Err(Error::Unanswerable("no manifest has the labels of -l".into()));
        } else if graph.is_empty() {
            return Err(Error::Unanswerable("the manifests given with -f hold no objects".into()));
        }
        let mut given: Vec<_> = graph.iter().map(|object| object.id.clone()).collect();
        given.sort();
        Ok(given)
    }
}

/// `filenames` are those of `-f`.
pub(crate) fn check_stdin_is_free(setting: &Setting, filenames: &[PathBuf]) -> Result<(), Error> {
    if setting.reads_stdin && filenames.iter().any(|path| path == Path::new("-")) {
        return Err(Error::usage("only one of -f, --from and --state can read standard input"));
    }
    Ok(())
}

/// For a question about one object.
pub(crate) fn only(subjects: &Subjects, view: &View<'_>) -> Result<Subject, Error> {
    let mut found = subjects.find(view)?;
    if found.len() > 1 {
        let named = first_few(found.iter().map(|subject| &subject.object), found.len());
        return Err(Error::Usage(format!("name one object; this fits {} objects: {named}", found.len())));
    }
    found.pop().ok_or_else(|| Error::Unanswerable("no object that could be read fits".into()))
}
