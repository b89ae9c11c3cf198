//! The members that a manager deletes once its source no longer has them.

use hashbrown::HashSet;

use super::{Action, Basis, PlannedChange};
use crate::impact::mechanism::Context;
use crate::managers::{Pruning, Role, tool_of};
use crate::{By, MembershipState, Ref, Subject, View, Warning};

/// Adds a change for each member that the changes do not have. Says whether every member could be told.
pub(super) fn add(view: &View<'_>, managers: &[Subject], changes: &mut Vec<PlannedChange>) -> bool {
    let mut listed: HashSet<Ref> = changes.iter().map(|change| change.object.clone()).collect();
    let context = Context::new(view, By::Prune, HashSet::new());
    let mut knows_all = true;
    for subject in managers {
        let Some(manager) = &subject.record else {
            knows_all = false;
            continue;
        };
        let id = &manager.id;
        let (membership, reach) = view.tracking(|| view.membership(manager));
        let Some(membership) = membership.filter(|membership| membership.state == MembershipState::Recorded) else {
            let message =
                format!("{id} has no list of members in this cluster, so kin cannot tell what it would prune");
            view.warn(Warning::about(id, "prune_unknown", message));
            knows_all = false;
            continue;
        };
        // A manager that keeps no list has members wherever kin could not look.
        knows_all &= reach.is_whole();
        // Argo CD lists its hooks with its members, and never prunes them.
        if let Some(list) = view.apart(|| view.member_list(manager)).0 {
            let hooks = list.entries.iter().filter(|entry| entry.role == Some(Role::Hook));
            listed.extend(hooks.map(|entry| view.coordinates(entry)));
        }
        let deletion = |member: &Ref| PlannedChange::new(member.clone(), Action::Delete, Basis::Input);
        for member in membership.found.iter().filter(|member| listed.insert(member.id.clone())) {
            let pruning = tool_of(manager).map_or(Pruning::Deletes, |tool| tool.pruning(&context, manager, member));
            let change = deletion(&member.id);
            changes.push(match pruning {
                Pruning::Deletes => change.because(format!("{id} lists it, and the input does not have it")),
                Pruning::Only(when) => change.because(format!("the input does not have it, and {id} prunes it {when}")),
                Pruning::Keeps(why) => {
                    PlannedChange { action: Action::Forget, ..change.because(format!("{id} does not prune it: {why}")) }
                }
            });
        }
        for member in membership.withheld.iter().chain(&membership.unknown).filter(|&id| listed.insert(id.clone())) {
            changes.push(deletion(member).in_doubt(format!("{id} lists it, but it could not be read")));
        }
    }
    knows_all
}
