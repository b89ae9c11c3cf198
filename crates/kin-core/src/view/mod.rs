//! The graph as one caller may see it, for one question.
//!
//! Rules read only through a view. It hides what the caller may not read, notes every blind spot that a rule
//! runs into, and lists what the source should fetch. An answer is final once no needs are left.

mod access;
mod admission;
mod facts;
mod health;
mod hub;
mod inquiry;
mod interest;
mod listing;
mod lookup;
mod memo;
mod overlay;
mod references;
mod scan;
mod selection;
mod stand_ins;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use hashbrown::HashMap;

use crate::base::{Answer, Catalog, GroupKind, Origin, Ref, Rules, Str, Warning, WarningCode};
use crate::graph::{Area, Blind, Graph, Hub, Reach, Stacks};
pub use inquiry::{Fetched, Inquiry, Need, Right};
pub use interest::Interest;
pub(crate) use memo::{Memo, Memos};
pub use overlay::Edit;
use overlay::Overlay;
pub(crate) use references::OwnerAddress;
pub use references::{Reference, ReferenceState};
pub(crate) use selection::Selection;
pub(crate) use stand_ins::{Releases, release_kind};

pub struct View<'a> {
    graph: &'a Graph,
    inquiry: &'a Inquiry,
    overlay: Overlay,
    needs: Rc<RefCell<BTreeSet<Need>>>,
    reach: Rc<RefCell<Reach>>,
    warnings: Rc<RefCell<BTreeSet<Warning>>>,
    /// The namespaces searched; the empty name stands for all.
    searched: Rc<RefCell<BTreeSet<Str>>>,
    sweeps: Rc<RefCell<HashMap<Area, Rc<Reach>>>>,
    narrowed: OnceCell<bool>,
    pub(crate) memos: Memos,
}

/// What was read, and what could not be seen while reading it.
pub(crate) struct Sighting<T> {
    pub(crate) value: T,
    pub(crate) reach: Reach,
}

impl<'a> View<'a> {
    pub fn new(graph: &'a Graph, inquiry: &'a Inquiry) -> Self {
        Self {
            graph,
            inquiry,
            overlay: Overlay::default(),
            needs: Rc::default(),
            reach: Rc::new(RefCell::new(Reach { gaps: graph.coverage.flaws.clone(), ..Reach::default() })),
            warnings: Rc::default(),
            searched: Rc::default(),
            sweeps: Rc::default(),
            narrowed: OnceCell::new(),
            memos: Memos::default(),
        }
    }

    pub fn rules(&self) -> &'a Rules {
        self.graph.rules()
    }

    pub fn catalog(&self) -> &'a Catalog {
        &self.graph.catalog
    }

    pub(crate) fn hub(&self) -> Option<&'a Hub> {
        self.graph.hub.as_deref()
    }

    /// The graph has an object there, which the caller may see.
    pub(crate) fn is_stored(&self, id: &Ref) -> bool {
        self.overlay.get(id).or_else(|| self.graph.get(id)).is_some() && self.may_list(&id.kind, &id.namespace)
    }

    pub(crate) fn origin(&self) -> &'a Origin {
        &self.graph.origin
    }

    pub(crate) fn kubectl_flags(&self) -> &'a [String] {
        &self.inquiry.kubectl_flags
    }

    pub(crate) fn kubeconfigs(&self) -> Option<&'a str> {
        self.inquiry.kubeconfigs.as_deref()
    }

    pub(crate) fn stacks(&self) -> Option<&'a dyn Stacks> {
        self.graph.stacks.as_deref()
    }

    /// Puts `body` in the envelope of everything that was read for it, or says what to fetch before asking again.
    pub fn answer<T>(self, body: T) -> Result<Answer<T>, Vec<Need>> {
        let narrowed = self.is_narrowed();
        if self.is_waiting() {
            return Err(self.needs.take().into_iter().collect());
        }
        let (reach, searched) = (self.reach.take(), self.searched.take());
        self.warnings.borrow_mut().extend(reach.explanations.iter().cloned());
        Ok(Answer {
            api_version: "kin/v1",
            source: self.graph.origin.clone(),
            scope: (!searched.is_empty() && !searched.contains("")).then(|| searched.into_iter().collect()),
            gaps: reach.widest_gaps(),
            narrowed: narrowed || !reach.denied.is_empty(),
            denied: reach.denied.into_iter().collect(),
            warnings: self.graph.warnings.iter().cloned().chain(self.warnings.take()).collect(),
            body,
        })
    }

    pub fn warn(&self, warning: Warning) {
        self.warnings.borrow_mut().insert(warning);
    }

    /// Drops the warnings of a sort that have been given so far.
    pub(crate) fn withdraw(&self, code: WarningCode) {
        self.warnings.borrow_mut().retain(|warning| warning.code != code);
    }

    /// This round's answer will be thrown away, so costly work that asks for nothing new can wait.
    pub fn is_waiting(&self) -> bool {
        self.stop_if_abandoned();
        !self.needs.borrow().is_empty()
    }

    fn need(&self, need: Need) {
        self.needs.borrow_mut().insert(need);
    }

    pub(crate) fn note(&self, kind: &GroupKind, blind: &Blind) {
        self.reach.borrow_mut().note(kind, blind);
    }

    /// Runs `read` for a remark or a guess: what it cannot see takes nothing from the answer.
    pub(crate) fn aside<T>(&self, read: impl FnOnce() -> T) -> T {
        self.uncharged(read).value
    }

    /// Runs `read`, and returns its blind spots instead of charging them to the answer.
    pub(crate) fn uncharged<T>(&self, read: impl FnOnce() -> T) -> Sighting<T> {
        let outer = self.reach.take();
        let value = read();
        Sighting { value, reach: self.reach.replace(outer) }
    }

    /// Charges blind spots that were left [`uncharged`](Self::uncharged) to the answer.
    pub(crate) fn charge(&self, reach: &Reach) {
        self.reach.borrow_mut().absorb(reach);
    }

    /// Runs `read` on what has been fetched already. It asks for nothing, and leaves no blind spot or warning.
    pub(crate) fn without_fetching<T>(&self, read: impl FnOnce(&View<'_>) -> T) -> T {
        read(&View { overlay: self.overlay.clone(), ..View::new(self.graph, self.inquiry) })
    }

    /// Runs `read`, and drops the warnings that it gives.
    pub(crate) fn without_warnings<T>(&self, read: impl FnOnce() -> T) -> T {
        let outer = self.warnings.take();
        let result = read();
        self.warnings.replace(outer);
        result
    }

    /// Runs `read`, and returns its blind spots as well as charging them to the answer.
    pub(crate) fn tracking<T>(&self, read: impl FnOnce() -> T) -> Sighting<T> {
        let sighting = self.uncharged(read);
        self.charge(&sighting.reach);
        sighting
    }
}
