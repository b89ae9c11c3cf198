//! Decides what each document of a dump is, and puts the objects in the graph.

use std::collections::HashMap;

use kin_core::{Document, Extractor, Graph, Object, Ref, Selector, kinds};
use serde_json::Value;

use super::kinds::{Kinds, describes_kinds, looks_like_definition};
use super::layout::Layout;
use super::{Files, Keep, aliases, failure};
use crate::json::Piece;

pub(super) struct Collector<'a> {
    extractor: &'a Extractor,
    keep: Option<&'a Keep>,
    selector: Option<&'a Selector>,
    /// The files say what is wanted, not what was seen, so no copy of an object is newer than another.
    is_strict: bool,
    graph: Graph,
    kinds: Kinds,
    manifests: HashMap<Ref, Box<str>>,
    /// Items that wait for the kind of their list, which can come after them.
    kindless: Vec<Document>,
    pub(super) file: FileTally,
    /// Of the current file.
    layout: Layout,
    has_backup: bool,
}

/// What the current file has held so far.
#[derive(Default)]
pub(super) struct FileTally {
    pub(super) has_kubernetes_data: bool,
    /// An empty list is such data too, and so is any array.
    pub(super) has_objects: bool,
    /// Documents that are something else.
    pub(super) foreign: usize,
    /// Why some of its objects are missing from the graph.
    pub(super) loss: Option<String>,
    /// Why the command that wrote it seems to have failed.
    pub(super) failure: Option<String>,
}

impl<'a> Collector<'a> {
    pub(super) fn new(extractor: &'a Extractor, files: &'a Files) -> Self {
        let (kinds, manifests, kindless, file) = Default::default();
        let graph = Graph::new(extractor.rules().clone());
        Self {
            extractor,
            keep: files.keep.as_ref(),
            selector: files.selector.as_ref(),
            is_strict: files.is_strict,
            graph,
            kinds,
            manifests,
            kindless,
            file,
            layout: Layout::default(),
            has_backup: false,
        }
    }

    pub(super) fn start_file(&mut self, layout: Layout) {
        self.layout = layout;
        self.has_backup |= layout.is_in_backup;
    }

    pub(super) fn add(&mut self, piece: Piece) {
        match piece {
            Piece::Item(item) if waits_for_its_kind(&item) => self.kindless.push(item),
            Piece::Item(item) => self.document(item),
            Piece::Document(mut document) => {
                document.items.append(&mut self.kindless);
                self.document(document);
            }
        }
    }

    pub(super) fn end_file(&mut self) -> FileTally {
        self.kindless.clear();
        std::mem::take(&mut self.file)
    }

    fn document(&mut self, mut document: Document) {
        let is_named = !document.metadata().id.name.is_empty();
        if document.has_prose {
            self.file.failure.get_or_insert(failure::PROSE.into());
        }
        let is_untyped_object = document.kind.is_empty() && is_named && document.metadata().uid.is_some();
        if let Some((api_version, kind)) = self.layout.implied_type.filter(|_| is_untyped_object) {
            (document.api_version, document.kind) = (api_version.into(), kind.into());
        }
        if document.kind.is_empty() && is_named && looks_like_definition(&document) {
            document.api_version = "apiextensions.k8s.io/v1".into();
            document.kind = kinds::DEFINITION.kind.clone();
        }
        if self.kinds.discover(&document) {
            self.file.has_kubernetes_data = true;
        } else if is_object(&document) {
            self.object(document);
        } else if document.is_list {
            self.list(document);
        } else if let Some(object) = document.event_object.take() {
            self.watch_event(document.body["type"].as_str().unwrap_or(""), *object);
        } else if is_named && (document.metadata().uid.is_some() || !document.kind.is_empty()) {
            let missing = if document.kind.is_empty() { "kind" } else { "apiVersion" };
            self.file.loss.get_or_insert(format!("the object {:?} has no {missing}", document.metadata().id.name));
        } else if document.metadata().uid.is_some() && !document.kind.is_empty() {
            self.file.loss.get_or_insert(format!("an object of kind {:?} has no name", document.kind));
        } else if document.body.is_object() {
            self.file.foreign += 1;
            self.file.failure = self.file.failure.take().or_else(|| failure::in_place_of_objects(&document));
        }
    }

    fn list(&mut self, list: Document) {
        self.file.has_kubernetes_data |= list.kind.ends_with("List") || list.items.is_empty();
        if list.kind.is_empty() && list.api_version == "v1" {
            // kubectl writes `kind` after the items, and YAML has no other sign of an early end.
            self.file.loss.get_or_insert("its list has no kind, so the file may be cut off".into());
        } else if list.continue_token().is_some() {
            self.file.loss.get_or_insert("it holds only one page of a longer list".into());
        }
        let item_kind = list.kind.strip_suffix("List").unwrap_or("");
        // The items of a metadata list do not say what they are, and neither does the list.
        let is_metadata = item_kind == "PartialObjectMetadata";
        for mut item in list.items {
            if item.kind.is_empty() && !is_metadata {
                item.kind = item_kind.into();
            }
            if item.api_version.is_empty() && !item_kind.is_empty() {
                item.api_version = list.api_version.clone();
            }
            self.document(item);
        }
    }

    fn watch_event(&mut self, event: &str, object: Document) {
        match event {
            "ADDED" | "MODIFIED" => self.document(object),
            "DELETED" => {
                let id =
                    object.group_kind().at(object.metadata().id.namespace.clone(), object.metadata().id.name.clone());
                self.kinds.see(&object);
                self.graph.remove(&id);
                self.file.has_kubernetes_data = true;
            }
            "BOOKMARK" => {}
            "ERROR" => drop(self.file.loss.get_or_insert("the watch ended with an error".into())),
            _ => self.file.foreign += 1,
        }
    }

    fn object(&mut self, document: Document) {
        (self.file.has_kubernetes_data, self.file.has_objects) = (true, true);
        if document.kind == "PartialObjectMetadata" {
            self.file.loss.get_or_insert("its objects are bare metadata, which does not give their kind".into());
            return;
        }
        self.kinds.see(&document);
        if self.selector.is_some_and(|selector| !selector.matches(&document.metadata().labels)) {
            return;
        }
        let manifest = self.keep.map(|_| document.manifest());
        let object = self.extractor.object(document);
        if self.is_strict
            && let (Some(new), Some(known)) = (&manifest, self.manifests.get(&object.id))
            && let Err(clash) = check_repeat(&object.id, new.clone(), parsed(known))
        {
            self.file.loss.get_or_insert(clash);
        }
        let is_better = |known: &Object| self.layout.is_spare_copy || is_newer(known, &object);
        if kinds::is_event(&object.id.kind) || self.graph.get(&object.id).is_some_and(|known| is_better(known)) {
            return;
        }
        if let Some(manifest) = manifest.filter(|_| self.keep.is_some_and(|keep| keep(&object.id))) {
            self.manifests.insert(object.id.clone(), manifest.to_string().into());
        }
        self.graph.upsert(object);
    }

    pub(super) fn finish(mut self) -> Result<(Graph, HashMap<Ref, Box<str>>), String> {
        self.kinds.check_limit()?;
        if self.has_backup {
            self.graph.catalog = self.kinds.clone().into_catalog();
            let aliases = aliases::merge(&mut self.graph);
            let emptied = aliases.iter().filter(|kind| self.graph.objects(kind, "").next().is_none());
            emptied.for_each(|kind| self.kinds.forget(kind));
        }
        self.graph.catalog = self.kinds.into_catalog();
        // Charts often write a namespace on a cluster-scoped object, and the API server drops it.
        let cluster_scoped = self.graph.catalog.iter().filter(|info| !info.namespaced);
        let objects = cluster_scoped.flat_map(|info| self.graph.objects(&info.kind, ""));
        let mut misplaced: Vec<_> = objects.filter(|object| !object.id.namespace.is_empty()).cloned().collect();
        misplaced.sort_by(|a, b| a.id.cmp(&b.id));
        for written in misplaced {
            self.graph.remove(&written.id);
            let mut object = Object::clone(&written);
            object.id.namespace = "".into();
            if self.is_strict
                && let (Some(new), Some(known)) = (self.manifests.get(&written.id), self.manifests.get(&object.id))
            {
                check_repeat(&object.id, parsed(new), parsed(known))?;
            }
            if !self.graph.get(&object.id).is_some_and(|known| is_newer(known, &object)) {
                if let Some(manifest) = self.manifests.remove(&written.id) {
                    self.manifests.insert(object.id.clone(), manifest);
                }
                self.graph.upsert(object);
            }
        }
        Ok((self.graph, self.manifests))
    }
}

/// Spares the collector's thread the extraction, where the collector would read nothing else of the body.
pub(super) fn prepare(extractor: &Extractor, document: &mut Document) {
    if is_object(document) && !describes_kinds(document) {
        extractor.digest(document);
    }
}

fn is_object(document: &Document) -> bool {
    let is_typed = !document.kind.is_empty() && !document.api_version.is_empty();
    is_typed && !document.metadata().id.name.is_empty() && !is_typed_list(document)
}

/// Two manifests of one object must agree, but for how they write its namespace.
pub(crate) fn check_repeat(id: &Ref, mut one: Value, mut other: Value) -> Result<(), String> {
    for metadata in [&mut one, &mut other].into_iter().filter_map(|copy| copy.get_mut("metadata")?.as_object_mut()) {
        metadata.remove("namespace");
    }
    if one == other { Ok(()) } else { Err(format!("{id} is given twice, with different content")) }
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}

/// Nothing else is held back, or a long array of other data would fill the memory.
fn waits_for_its_kind(item: &Document) -> bool {
    let may_matter = !item.metadata().id.name.is_empty() || item.body["versions"].is_array();
    may_matter && (item.kind.is_empty() || item.api_version.is_empty())
}

/// A custom resource can have `items`, or a kind that ends in `List`, but a list has both.
fn is_typed_list(document: &Document) -> bool {
    document.is_list && document.kind.ends_with("List")
}

/// Of two copies that are equally new, the later one in the files wins.
fn is_newer(known: &Object, other: &Object) -> bool {
    (known.resource_version, known.created) > (other.resource_version, other.created)
}
