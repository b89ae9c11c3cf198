//! Turns a manifest into an object's record: its metadata, and allow-listed facts from its body.

mod conditions;
mod custom_health;
mod document;
mod fact;
mod health;
mod inventory;
mod keeping;
mod links;
mod mask;
mod metadata;
mod reader;
mod shape;
mod shortfall;
mod whole_metadata;
pub(crate) mod writers;

use std::sync::Arc;

use crate::base::{GroupKind, Rules, shared};
use crate::record::{Facts, Object, Writing};
pub(crate) use conditions::{DELETION_MESSAGES, DeletionMessage, OF_DELETION, excerpt, mentions};
use document::NarrowShape;
pub use document::{Document, DocumentSeed};
pub(crate) use fact::{CUSTOM_KINDS, Decoded, Fact, Mark};
pub use inventory::Inventory;
pub(crate) use keeping::Keeping;
pub(crate) use links::{ALB_ACTION_MARK, Form, Rule};
pub use links::{Links, LinksError};
pub(crate) use mask::{LAST_APPLIED, MASK, unmasked_copy};
pub use mask::{applied_copies, inert_json, is_active, mask_secrets};
pub(crate) use reader::Reader;
use shape::Shape;
pub use writers::{CopyKind, Drift, FieldManager, FieldsError};
pub(crate) use writers::{
    History, Ledger, ListForm, Segment, Spot, go_quoted, is_invisible, replicas_applier, written,
};

#[derive(Clone, Debug)]
pub struct Extractor {
    rules: Rules,
    /// It serves every kind, because a body can come before its `kind`.
    shape: Shape,
    /// Most of a cluster is of these kinds, and little is read of them.
    narrow_shapes: Vec<NarrowShape>,
    keeps_manifests: bool,
    skips_history: bool,
    examines_writers: bool,
}

impl Extractor {
    pub fn new(rules: Rules) -> Self {
        let mut shape = rules.keeping().shape.clone();
        health::paths().into_iter().for_each(|path| shape.add(path));
        rules.links().paths().for_each(|path| shape.add(&path));
        let (keeps_manifests, skips_history, examines_writers, narrow_shapes) = Default::default();
        let mut extractor = Self { rules, shape, narrow_shapes, keeps_manifests, skips_history, examines_writers };
        for (api_version, kind) in [("v1", "Pod"), ("apps/v1", "ReplicaSet")] {
            let mut shape = Shape::default();
            extractor.paths_of(&GroupKind::from_api_version(api_version, kind)).iter().for_each(|path| shape.add(path));
            extractor.narrow_shapes.push(NarrowShape { api_version, kind, shape });
        }
        extractor
    }

    /// Also keeps these paths in [`Document::body`], unless it is a Pod's or a ReplicaSet's.
    pub fn also_reading(mut self, paths: &[&str]) -> Self {
        paths.iter().for_each(|path| self.shape.add(path));
        self
    }

    /// Keeps everything but `apiVersion` and `kind` in [`Document::body`], Secret values included.
    pub fn keeping_manifests(self) -> Self {
        Self { keeps_manifests: true, ..self }
    }

    /// Also finds the fields that two writers contest, for [`audit`](crate::answers::audit::audit). That takes the whole
    /// manifest of each object that was applied, which is slower; the record still holds none of its values.
    pub fn examining_writers(self) -> Self {
        Self { examines_writers: true, ..self }
    }

    /// Leaves superseded Helm records packed. A dump holds about ten of them for each that matters.
    pub fn skipping_history(self) -> Self {
        Self { skips_history: true, ..self }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The paths that the facts of a kind are taken from, but for a manager's member list.
    pub fn paths_of(&self, kind: &GroupKind) -> Vec<String> {
        let of_health = health::paths_of(kind).into_iter().map(String::from);
        of_health.chain(self.rules.keeping().paths_of(kind)).chain(self.rules.links().paths_of(kind)).collect()
    }

    /// Whether its facts take more than those paths and the names of its writers: which of them added a finalizer that
    /// holds it, or what they contest.
    pub fn needs_manifest(&self, document: &Document) -> bool {
        let object = document.metadata();
        let is_held = object.deleted.is_some() && !object.finalizers.is_empty();
        self.keeps_manifests || is_held || (self.examines_writers && document.holds_anything_applied())
    }

    pub fn seed(&self) -> DocumentSeed<'_> {
        let is_whole = self.keeps_manifests || self.examines_writers;
        DocumentSeed {
            shape: (!is_whole).then_some(&self.shape),
            narrow_shapes: &self.narrow_shapes,
            keeping: self.rules.keeping(),
            sink: None,
        }
    }

    /// Like [`seed`](Self::seed), for text that can be decoded twice. Writers are then examined at little cost,
    /// because a document is decoded whole only once it has turned out to be applied.
    pub fn decode<E>(&self, mut with: impl FnMut(DocumentSeed<'_>) -> Result<Document, E>) -> Result<Document, E> {
        if self.examines_writers && !self.keeps_manifests {
            let document = with(DocumentSeed { shape: Some(&self.shape), ..self.seed() })?;
            if !document.holds_anything_applied() {
                return Ok(document);
            }
        }
        with(self.seed())
    }

    /// Takes an object's "uses" links from its manifest again, with this extractor's rules.
    pub fn relink(&self, object: &mut Object, manifest: &Document) {
        let uses = shared(self.rules.links().uses(&object.id, &manifest.body));
        Arc::make_mut(object.facts.get_or_insert_default()).uses = uses;
    }

    /// The record of a document, whose `api_version` and `kind` are set.
    pub fn object(&self, mut document: Document) -> Object {
        if document.metadata.object.facts.is_none() {
            self.add_facts(&mut document);
        }
        document.metadata.object
    }

    /// Does the work of [`object`](Self::object) ahead of time, and drops the body unless manifests are kept. On the
    /// thread that decoded it, the body is still in the cache, and cheap to free.
    pub fn digest(&self, document: &mut Document) {
        self.add_facts(document);
        if !self.keeps_manifests {
            document.body.take();
        }
    }

    fn add_facts(&self, document: &mut Document) {
        let writing = self.examines_writers.then(|| Writing::of(document)).flatten();
        document.metadata.object.id.kind = document.group_kind();
        let (body, object) = (&document.body, &document.metadata.object);
        let finalizer_writers = &document.metadata.finalizer_writers;
        let decoded = Decoded { object, body, finalizer_writers, skips_history: self.skips_history };
        let conditions = health::conditions(body);
        let facts = Facts {
            health: health::assess(&object.id.kind, document.metadata.generation, body, &conditions),
            conditions: shared(conditions),
            values: self.rules.keeping().values(&decoded),
            members: self.rules.readers().filter_map(|reader| reader.members(&decoded).map(Arc::new)).last(),
            uses: shared(self.rules.links().uses_of_record(object, body)),
            writing: writing.map(Arc::new),
        };
        document.metadata.object.facts = Some(Arc::new(facts));
    }
}
