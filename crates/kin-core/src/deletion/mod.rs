mod context;
mod deleter;
mod forecast;
mod managers;
mod mechanism;
mod members;
mod model;
mod planning;
mod refusal;
mod removal;
mod rulings;
mod way;
mod world;

pub(crate) use context::{Context, Grouping, Groups};
pub(crate) use deleter::{Deleter, applier_for};
pub(crate) use forecast::{Forecast, simulate};
pub(crate) use managers::Managers;
pub(crate) use mechanism::{Mechanism, Recreator};
pub(crate) use members::{
    Comeback, Listed, Pruning, UNREAD, doubt, is_remote, listed, may_stall, no_protection, perhaps_take, require,
    runs_hooks, spare, spare_members, stall, take,
};
pub(crate) use model::{Class, EdgeId, FOREGROUND_FINALIZER, Model, NodeId, ORPHAN_FINALIZER, Steps};
pub(crate) use planning::{Edit, Fallout, HookRules, Planning, items};
pub(crate) use refusal::{Admittance, Guard, Refusal, Requester};
pub(crate) use removal::{Hold, Prerequisite, Reached, Removal, Sending, Take, When};
pub(crate) use way::{Chart, Intrusion, Stake, Way, edits_of, fields_set_by};
pub(crate) use world::{Because, HoldId};
