//! Walks from each terminating object to what it waits for, with the same model that predicts a deletion.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashSet;

use super::advice::Adviser;
use super::{Blocker, deadlock, namespace};
use crate::impact::mechanism::{Context, When};
use crate::impact::model::{Class, Model, NodeId, Steps};
use crate::view::Area;
use crate::{By, Cascade, Object, Ref, View, kinds};

struct Search<'v> {
    model: Model<'v>,
    /// For each terminating node that was examined: the subject that led to it, and the terminating nodes that it
    /// waits for.
    waits: BTreeMap<NodeId, (Ref, Vec<NodeId>)>,
    blockers: Vec<Blocker>,
}

/// What one terminating node waits for.
#[derive(Default)]
struct Findings {
    blockers: Vec<Blocker>,
    terminating: Vec<NodeId>,
}

impl Findings {
    fn is_empty(&self) -> bool {
        self.blockers.is_empty() && self.terminating.is_empty()
    }
}

pub(super) fn root_causes(view: &View<'_>, stuck: &[Arc<Object>]) -> Vec<Blocker> {
    let model = Model::new(Context::new(view, By::Kubectl, HashSet::new()));
    let mut search = Search { model, waits: BTreeMap::new(), blockers: Vec::new() };
    for subject in stuck {
        let mut stack = vec![search.model.node(subject)];
        while let Some(node) = stack.pop() {
            if !search.waits.contains_key(&node) {
                let findings = search.examine(node, &subject.id);
                stack.extend(&findings.terminating);
                search.blockers.extend(findings.blockers);
                search.waits.insert(node, (subject.id.clone(), findings.terminating));
            }
        }
    }
    for cycle in deadlock::cycles(&search.waits) {
        let members: Vec<&Object> = cycle.iter().map(|&node| &**search.model.object(node)).collect();
        let adviser = Adviser { view, waiter: members[0], subject: &search.waits[&cycle[0]].0 };
        search.blockers.push(adviser.deadlock(&members));
    }
    search.blockers
}

impl Search<'_> {
    fn examine(&mut self, node: NodeId, subject: &Ref) -> Findings {
        let (view, object) = (self.model.context.view, self.model.object(node).clone());
        let adviser = Adviser { view, waiter: &object, subject };
        let mut findings = Findings::default();
        let (steps, reach) = view.tracking(|| {
            if self.model.own_policy(node) == Cascade::Foreground {
                self.blocking_dependents(node, &adviser, &mut findings);
            }
            self.model.steps(node)
        });
        findings.blockers.extend(steps.foreign_finalizers.iter().map(|finalizer| adviser.finalizer(finalizer)));
        self.awaited_takes(&steps, &adviser, &mut findings);
        self.holds(&steps, &adviser, &mut findings);
        if object.id.is(&kinds::NAMESPACE) {
            let reported = namespace::from_conditions(&adviser, &reach, findings.is_empty());
            findings.blockers.extend(reported);
        } else if object.id.is(&kinds::DEFINITION) && !reach.is_whole() {
            findings.blockers.extend(adviser.conversion_webhook(&object));
        }
        if findings.is_empty() {
            let is_out_of_sight = steps.removal.is_incomplete;
            if is_out_of_sight {
                steps.removal.warnings.iter().for_each(|warning| view.warn(warning.clone()));
            }
            findings.blockers.push(adviser.nothing_in_the_way(reach.is_whole() && !is_out_of_sight));
        }
        findings
    }

    fn blocking_dependents(&mut self, node: NodeId, adviser: &Adviser<'_>, findings: &mut Findings) {
        let is_faulty =
            |class: &Class| matches!(class, Class::Unserved | Class::Invalid | Class::Unseen { api_is_down: true, .. });
        adviser.view.sweep(&Area::of(&adviser.waiter.id.namespace));
        self.model.expect_blockers();
        for &edge in self.model.dependents(node).iter() {
            if !self.model.edge(edge).blocks {
                continue;
            }
            let dependent = self.model.edge(edge).dependent;
            let fault = self.model.owners(dependent).find(|&other| is_faulty(&self.model.edge(other).class));
            match fault.filter(|_| self.model.object(dependent).deleted.is_none()) {
                Some(fault) => {
                    let blocker = adviser.bad_reference(self.model.object(dependent), &self.model.fault_of(fault));
                    findings.blockers.push(blocker);
                }
                None => self.awaited(dependent, adviser, findings),
            }
        }
    }

    /// What belongs to a later stage has had no chance to go, unless it is terminating already.
    fn awaited_takes(&mut self, steps: &Steps, adviser: &Adviser<'_>, findings: &mut Findings) {
        let takes = steps.removal.takes.iter().zip(&steps.takes);
        let mut awaited =
            takes.filter(|(take, _)| take.is_awaited && take.is_certain && take.when != When::Gone).peekable();
        let Some(stage) = awaited.peek().map(|(take, _)| take.when) else { return };
        for (take, &target) in awaited {
            if take.when == stage || self.model.object(target).deleted.is_some() {
                self.awaited(target, adviser, findings);
            }
        }
    }

    fn awaited(&mut self, node: NodeId, adviser: &Adviser<'_>, findings: &mut Findings) {
        let object = self.model.object(node).clone();
        if object.deleted.is_some() {
            findings.terminating.push(node);
        } else {
            findings.blockers.push(adviser.not_deleted(&object, self.model.steps(node).removal.refusal.as_deref()));
        }
    }

    fn holds(&self, steps: &Steps, adviser: &Adviser<'_>, findings: &mut Findings) {
        for (hold, &holder) in steps.removal.holds.iter().zip(&steps.holders).filter(|(hold, _)| hold.is_certain) {
            match holder.filter(|&holder| self.model.object(holder).deleted.is_some()) {
                Some(holder) => findings.terminating.push(holder),
                None => findings.blockers.push(adviser.hold(hold)),
            }
        }
    }
}
