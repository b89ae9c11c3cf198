//! The ownership graph of a Kubernetes cluster, and every rule that kin applies to it.
//!
//! This crate does no I/O and reads no clock. A source fills a [`Graph`]; a question reads it through a [`View`],
//! which gives either an [`Answer`] or the [`Need`]s to meet before asking again.

mod answers;
mod base;
mod deletion;
mod extract;
mod graph;
mod record;
mod relations;
mod tools;
mod view;

pub use answers::audit::{Audit, Finding, Severity, audit};
pub use answers::browse::{Overview, Query, Search, Summary, overview, search};
pub use answers::changes::{Change, ChangeType, Diff, Family, diff};
pub use answers::fields::{FieldFilter, Fields, ManifestLine, fields};
pub use answers::impact::Concerns;
pub use answers::impact::{
    Advice, Instruction, Leftover, Procedure, Remedy, SourceChange, Step, Unkeepable, Wishes, advise, assume_remedies,
};
pub use answers::impact::{
    Allowance, Alternative, Assumed, Break, Exceptions, ExceptionsError, Gate, Gates, Impact, ImpactOptions, Verdict,
    assume, impact,
};
pub use answers::plan::{
    Action, Applier, Basis, ChartPart, Conflict, Current, HelmRun, LabelPruning, Plan, PlannedChange, Probe, Prune,
    ReplaceOrder, Review, Revision, Trial, plan_manifests, plan_resources,
};
pub use answers::review::{
    AdmissionReview, BadReview, CONTROLLERS, Conditions, DeleteRequest, Ground, Objection, Premise, Ruling, judge,
    with_remedies,
};
pub use answers::show::{Chain, ChainEnd, Child, Detail, DetailName, Finalizer, Item, Ownership, Show, show};
pub use answers::surroundings::look_around;
pub use answers::tree::{KindFilter, Link, Node, NodeState, Tree, TreeOptions, tree};
pub use answers::verify::{
    Case, Comparison, Ending, History, Judged, Observed, Prediction, Replay, ReplayError, Tally, TimedUpdate,
    Verification, VerifyOptions, verify,
};
pub use answers::why::{Blocker, LastResort, Obstacle, Why, why};
pub use base::kinds;
pub use base::{
    Answer, Catalog, Gap, GapReason, GroupKind, KindInfo, Origin, Pairs, Place, Ref, Rules, Selector, Str, Uid,
    Warning, WarningCode, first_few, shared, split_api_version,
};
pub use base::{TypeClass, TypeClasses, normalised_type};
pub use extract::{
    CopyKind, Document, DocumentSeed, Drift, Extractor, FieldManager, FieldsError, Inventory, Links, LinksError,
    applied_copies, inert_json, is_active, mask_secrets,
};
pub use graph::{Blind, Coverage, Extent, Graph, Hub, Lookup, Reading, Stacks, Update};
pub use record::{
    By, Cascade, Counterpart, Destruction, Effect, Facts, Fate, Health, HealthStatus, MechanismKind, MembershipState,
    Object, OwnerRef, Provenance, Resource, ResourceRole, Shortfall, Tool, Unknown,
};
pub use record::{Outside, OutsideKind};
pub use relations::FieldSelector;
pub use relations::{
    Attribution, AttributionState, Evidence, Membership, Presence, Scope, Subject, SubjectError, SubjectState,
    Subjects, UnknownDestination,
};
pub use tools::evidence::ManagerSummary;
pub use tools::operators::{Operators, RuleList, RuleSummary, RulesError, SwitchSummary, rules_schema};
pub use view::{Edit, Fetched, Inquiry, Interest, Need, Reference, ReferenceState, Right, View};
