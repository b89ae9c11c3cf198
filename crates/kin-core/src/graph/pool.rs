//! Shares equal values between objects: siblings tend to have the same labels, owners and facts.

use std::hash::Hash;
use std::sync::Arc;

use hashbrown::HashSet;

use crate::base::Str;
use crate::record::{Condition, Datum, Facts, Object, OwnerRef, Use};

#[derive(Default)]
pub(super) struct Pools {
    labels: Pool<[(Str, Str)]>,
    marks: Pool<[(Str, Str)]>,
    values: Pool<[(Str, Datum)]>,
    owners: Pool<[OwnerRef]>,
    finalizers: Pool<[Str]>,
    writers: Pool<[Str]>,
    uses: Pool<[Use]>,
    conditions: Pool<[Condition]>,
    facts: Pool<Facts>,
}

impl Pools {
    pub(super) fn share(&mut self, object: &mut Object) {
        self.labels.share_list(&mut object.labels.0);
        self.marks.share_list(&mut object.marks.0);
        self.owners.share_list(&mut object.owners);
        self.finalizers.share_list(&mut object.finalizers);
        self.writers.share_list(&mut object.writers);
        if let Some(facts) = &mut object.facts {
            if let Some(own) = Arc::get_mut(facts) {
                self.values.share_list(&mut own.values);
                self.uses.share_list(&mut own.uses);
                self.conditions.share_list(&mut own.conditions);
            }
            self.facts.share(facts);
        }
    }
}

struct Pool<T: ?Sized> {
    values: HashSet<Arc<T>>,
    /// The value that was asked for last. Siblings come in a row, and to compare is cheaper than to look up.
    latest: Option<Arc<T>>,
    sweep_at: usize,
}

impl<T: ?Sized> Default for Pool<T> {
    fn default() -> Self {
        Self { values: HashSet::new(), latest: None, sweep_at: 0 }
    }
}

impl<T: Hash + Eq + ?Sized> Pool<T> {
    fn share(&mut self, value: &mut Arc<T>) {
        if self.latest.as_ref() != Some(value) {
            self.latest = Some(self.values.get(&**value).cloned().unwrap_or_else(|| self.add(value)));
        }
        value.clone_from(self.latest.as_ref().expect("it is set by now"));
    }

    fn add(&mut self, value: &Arc<T>) -> Arc<T> {
        // Sweeping each time the pool has grown by half keeps memory flat under churn, at constant amortised cost.
        if self.values.len() >= self.sweep_at {
            self.values.retain(|value| Arc::strong_count(value) > 1);
            self.sweep_at = self.values.len() * 3 / 2 + 256;
        }
        self.values.insert(value.clone());
        value.clone()
    }
}

impl<T: Hash + Eq> Pool<[T]> {
    fn share_list(&mut self, list: &mut Arc<[T]>) {
        if !list.is_empty() {
            self.share(list);
        }
    }
}
