//! Reads dumps: files, folders, archives and standard input.

mod aliases;
mod archive;
mod collect;
mod expansion;
mod failure;
mod input;
mod kinds;
mod layout;
mod named;
mod parse;
mod recorded;
mod report;
mod yaml;

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kin_core::{Extent, Extractor, Gap, GapReason, Graph, Ref, Rules, Selector, WarningCode};

use crate::Moment;
use crate::syntax::SyntaxError;
use collect::Collector;
pub(crate) use collect::check_repeat;
pub use input::open_text;
use input::{Input, inputs};
pub use named::{Handed, gist_of_failure, is_stdin};
use parse::Event;
use report::Report;

const NO_TIMES: &str = "only a recording that kin made holds times, so this cannot be read as of one";

/// A graph, and the kept manifests as JSON.
type Loaded = (Graph, HashMap<Ref, Box<str>>);

/// Chooses the objects whose whole manifest is kept.
pub type Keep = Box<dyn Fn(&Ref) -> bool + Send + Sync>;

#[derive(Default)]
#[non_exhaustive]
pub struct Files {
    /// Files, folders, archives, or `-` for standard input.
    pub paths: Vec<PathBuf>,
    /// They hold every object of the cluster.
    pub complete: bool,
    /// Keeping any manifest makes reading several times slower.
    pub keep: Option<Keep>,
    /// Leaves out each copy of an object that lacks these labels, before the copies are merged.
    pub selector: Option<Selector>,
    /// Read a recording up to this moment.
    pub at: Option<Moment>,
    /// The text of paths that have been read already. A pipe cannot be read twice.
    pub(crate) texts: HashMap<PathBuf, Arc<[u8]>>,
    /// A file in a folder counts as if it had been named, and is never passed over in silence. Repeats must agree.
    pub(crate) is_strict: bool,
    /// To find no object is no error.
    pub(crate) may_be_empty: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct FileError {
    path: PathBuf,
    line: Option<usize>,
    message: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, message: impl ToString) -> Self {
        Self { path: path.into(), line: None, message: message.to_string() }
    }

    pub(crate) fn on_line(self, line: Option<usize>) -> Self {
        Self { line, ..self }
    }
}

impl Files {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self { paths, ..Self::default() }
    }

    /// Texts in place of files. Errors call each by the name, and its number.
    pub fn of_texts(name: &str, texts: &[String]) -> Self {
        let paths: Vec<PathBuf> = (1..=texts.len()).map(|number| format!("{name} {number}").into()).collect();
        let texts = paths.iter().cloned().zip(texts.iter().map(|text| text.as_bytes().into())).collect();
        Self { paths, texts, ..Self::default() }
    }

    /// `None` if a pipe is among them.
    pub(crate) fn for_another_reading(&self) -> Option<Self> {
        let lasts = |path: &PathBuf| path != Path::new("-") && (path.is_file() || path.is_dir());
        self.paths.iter().all(lasts).then(|| Self { at: self.at, ..Self::new(self.paths.clone()) })
    }

    /// Those of these manifests that the files hold, as JSON.
    pub(crate) fn manifests(&mut self, wanted: HashSet<Ref>, rules: &Rules) -> HashMap<Ref, Box<str>> {
        self.keep = Some(Box::new(move |id| wanted.contains(id)));
        self.read(&Extractor::new(rules.clone())).map(|(_, manifests)| manifests).unwrap_or_default()
    }

    pub(crate) fn read(&self, extractor: &Extractor) -> Result<Loaded, FileError> {
        let mut extractor = extractor.clone().also_reading(kinds::READS).skipping_history();
        if self.keep.is_some() {
            extractor = extractor.keeping_manifests();
        }
        let mut inputs: Vec<Input> = self.paths.iter().flat_map(|path| inputs(path)).collect();
        for input in &mut inputs {
            input.text = self.texts.get(&input.path).cloned();
        }
        let mut collector = Collector::new(&extractor, self);
        let mut report = Report::new(!self.is_strict, self.complete);
        let mut recorded = None;
        let mut play = |text: &mut dyn std::io::Read| match inputs.len() {
            1 => self.read_recording(text, &extractor).map(|loaded| recorded = Some(loaded)),
            _ => Err(SyntaxError { line: None, message: parse::READ_ALONE.into() }),
        };
        let parsed = parse::parse(&inputs, &extractor, &mut play, |event| {
            match event {
                Event::Piece(piece) => collector.add(piece),
                Event::Start(layout) => collector.start_file(layout),
                Event::End { path, in_folder, outcome } => {
                    report.add(path, in_folder && !self.is_strict, outcome, collector.end_file());
                }
                Event::BrokenArchive(path, cause) => report.refuse_archive(&path, &cause),
            }
            if report.is_swamped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let about_all =
            |message| FileError { path: self.paths.first().cloned().unwrap_or_default(), line: None, message };
        parsed.map_err(|error| about_all(error.to_string()))?;
        let warnings = report.warnings();
        let has_loss = warnings.iter().any(|warning| warning.code == WarningCode::BrokenFile);
        if let Some(error) = report.fatal {
            return Err(error);
        } else if let Some(loaded) = recorded {
            return Ok(loaded);
        } else if self.at.is_some() {
            return Err(about_all(NO_TIMES.into()));
        } else if !report.has_kubernetes_data && !has_loss && !self.may_be_empty {
            return Err(about_all("no Kubernetes objects here: each needs apiVersion, kind and metadata.name".into()));
        }
        let (mut graph, manifests) = collector.finish().map_err(about_all)?;
        graph.origin.files = self.paths.iter().map(|path| path.display().to_string()).collect();
        graph.warnings = warnings;
        graph.warnings.extend(kinds::misspelt(&graph.catalog));
        if has_loss || (self.complete && has_failed_export(&graph)) {
            graph.coverage.flaws.insert(Gap::everything(GapReason::ReadError));
        } else if self.complete {
            graph.coverage.extent = Extent::Whole;
            graph.catalog.close();
        }
        Ok((graph, manifests))
    }
}

/// The warning outlives the files, in a snapshot of them, so no later `--complete` can vouch for them either.
fn has_failed_export(graph: &Graph) -> bool {
    graph.warnings.iter().any(|warning| warning.code == WarningCode::FailedExport)
}
