//! All that the readers have declared. It alone decides what is decoded, what is kept, and what an inventory lists.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError, RwLock};

use hashbrown::{HashMap, HashSet};

use super::fact::{Decoded, Fact, Mark};
use super::inventory::Inventory;
use super::shape::Shape;
use crate::base::{GroupKind, Str, each, fits, keys, scalar, shared};
use crate::record::{Datum, Stored};

/// A server must not grow with the kinds that its callers make up.
const MOST_KINDS_REMEMBERED: usize = 10_000;

#[derive(Default)]
pub(crate) struct Keeping {
    pub(super) inventory: Inventory,
    pub(super) shape: Shape,
    pub(super) basic_marks: BTreeSet<Str>,
    marks: HashSet<Str>,
    mark_patterns: Vec<Mark>,
    /// By `Kind.group`.
    by_kind: HashMap<Str, Vec<Source>>,
    by_pattern: Vec<(Str, Source)>,
    /// Both of those for each kind that was met, as there are dozens of patterns to try.
    fitting: RwLock<HashMap<GroupKind, Arc<[Source]>>>,
}

#[derive(Clone)]
struct Source {
    key: Str,
    paths: Arc<[Str]>,
    take: Arc<Take>,
}

type Take = dyn Fn(&Decoded<'_>) -> Vec<Datum> + Send + Sync;

impl Keeping {
    pub(crate) fn fact<T: Stored>(&mut self, fact: &Fact<T>) -> &mut Self {
        match fact.derive {
            Some(derive) => self.derive(fact, fact.kinds, fact.reads, derive),
            None => self.at_path(fact, fact.kinds),
        }
    }

    /// Keeps the scalars at the path that is the fact's key.
    pub(crate) fn at_path<T>(&mut self, fact: &Fact<T>, kinds: &[impl AsRef<str>]) -> &mut Self {
        let path = fact.key.clone();
        let take = move |decoded: &Decoded<'_>| {
            let mut data = Vec::new();
            each(decoded.body, keys(&path), &mut |value| data.extend(scalar(value).map(Datum::Text)));
            data
        };
        self.add(kinds, &fact.key, &[&fact.key], Arc::new(take))
    }

    /// Keeps what `derive` makes of the paths in `reads`, and nothing else of them.
    pub(crate) fn derive<T: Stored>(
        &mut self,
        fact: &Fact<T>,
        kinds: &[impl AsRef<str>],
        reads: &[&str],
        derive: impl Fn(&Decoded<'_>) -> Option<T> + Send + Sync + 'static,
    ) -> &mut Self {
        let take = move |decoded: &Decoded<'_>| derive(decoded).map(T::store).unwrap_or_default();
        self.add(kinds, &fact.key, reads, Arc::new(take))
    }

    /// Decodes these paths, for a member list.
    pub(crate) fn decode(&mut self, paths: &[&str]) -> &mut Self {
        paths.iter().for_each(|path| self.shape.add(path));
        self
    }

    pub(crate) fn mark(&mut self, mark: &Mark) -> &mut Self {
        self.inventory.add_mark(&mark.key);
        if mark.key.contains('*') {
            self.mark_patterns.push(mark.clone());
        } else {
            self.marks.insert(mark.key.clone());
        }
        self
    }

    /// Marks that every file has held. They tell whose an object is before there is a view, and so are read straight
    /// from its record. A file without one has a gap in every answer, so a new annotation is a [`Mark`].
    pub(crate) fn basic_marks(&mut self, annotations: &[&'static str]) -> &mut Self {
        for annotation in annotations {
            self.mark(&Mark::new(annotation)).basic_marks.insert(Str::new_static(annotation));
        }
        self
    }

    fn add(&mut self, kinds: &[impl AsRef<str>], key: &Str, paths: &[&str], take: Arc<Take>) -> &mut Self {
        let source = Source { key: key.clone(), paths: paths.iter().map(Str::new).collect(), take };
        for kind in kinds.iter().map(AsRef::as_ref) {
            self.inventory.add_value(kind, &source.key);
            if kind.contains('*') {
                self.by_pattern.push((kind.into(), source.clone()));
            } else {
                self.by_kind.entry(kind.into()).or_default().push(source.clone());
            }
        }
        self.decode(paths)
    }

    pub(super) fn paths_of(&self, kind: &GroupKind) -> Vec<String> {
        self.sources(kind).iter().flat_map(|source| source.paths.iter().map(Str::to_string)).collect()
    }

    pub(super) fn is_mark(&self, annotation: &str) -> bool {
        self.marks.contains(annotation) || self.mark_patterns.iter().any(|pattern| pattern.covers(annotation))
    }

    /// Sorted by key. Of several declarations with one key, the first that gives a value counts.
    pub(super) fn values(&self, decoded: &Decoded<'_>) -> Arc<[(Str, Datum)]> {
        let mut values: Vec<(Str, Datum)> = Vec::new();
        for Source { key, take, .. } in self.sources(&decoded.object.id.kind).iter() {
            if !values.iter().any(|(kept, _)| kept == key) {
                values.extend(take(decoded).into_iter().map(|datum| (key.clone(), datum)));
            }
        }
        values.sort_by(|a, b| a.0.cmp(&b.0));
        shared(values)
    }

    fn sources(&self, kind: &GroupKind) -> Arc<[Source]> {
        if let Some(known) = self.fitting.read().unwrap_or_else(PoisonError::into_inner).get(kind) {
            return known.clone();
        }
        let name = Str::from(kind.to_string());
        let by_pattern = self.by_pattern.iter().filter(|(pattern, _)| fits(pattern, &name)).map(|(_, source)| source);
        let sources: Arc<[Source]> = self.by_kind.get(&name).into_iter().flatten().chain(by_pattern).cloned().collect();
        let mut fitting = self.fitting.write().unwrap_or_else(PoisonError::into_inner);
        if fitting.len() < MOST_KINDS_REMEMBERED {
            fitting.insert(kind.clone(), sources.clone());
        }
        sources
    }
}
