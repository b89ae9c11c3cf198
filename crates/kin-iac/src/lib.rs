//! Pulumi and Terraform (or OpenTofu) state and plans: what they hold, and what a delete or a replace takes with it.
//!
//! [`read`] tells an input by its content. A [`State`] finds subjects, parents and children, and predicts a targeted
//! [destroy](State::destroy). A [`Plan`] is [reviewed](Plan::review) against a state, worst change first. Each
//! [`Resource`] and [`Effect`] names the [`KubernetesObject`] it stands for, so that a caller can carry on in a cluster.
//!
//! ```
//! use kin_iac::{Fate, TypeTable};
//!
//! let file = br#"{"version": 4, "terraform_version": "1.9.0", "resources": [
//!     {"mode": "managed", "type": "aws_vpc", "name": "main", "instances": [{}]},
//!     {"mode": "managed", "type": "aws_db_instance", "name": "orders",
//!      "instances": [{"dependencies": ["aws_vpc.main"]}]}]}"#;
//! let state = kin_iac::read(file)?.expect("not manifests").into_state()?;
//! let impact = state.destroy(&state.find("main")?, &TypeTable::default());
//!
//! let worst = &impact.effects[0];
//! assert_eq!((worst.object.as_str(), worst.fate, worst.data_loss), ("aws_db_instance.orders", Fate::Deleted, true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! State holds credentials, so only identities, links and the names of changed fields are kept, and no error quotes
//! the input. The crate does no I/O. Names are returned as written: escaping them is the renderer's job.
//!
//! # Limits
//!
//! An input may have [`MAX_INPUT_BYTES`], and Terraform modules may nest 32 deep. Property values may nest to any
//! depth. Time and memory grow with the size of the input, apart from sorting. No walk over links recurses, and links
//! that form a cycle or name nothing are harmless.

#![warn(missing_docs)]

mod error;
mod impact;
mod input;
mod json;
mod lookup;
mod plan;
mod pulumi;
mod resource;
mod state;
mod terraform;
mod types;

pub use error::{Error, Warning};
pub use impact::{Effect, Fate, Impact, Mechanism};
pub use input::{Input, MAX_INPUT_BYTES, read};
pub use lookup::LookupError;
pub use plan::{Action, Change, Plan, ReplaceOrder, Review};
pub use resource::{Cascade, Id, KubernetesObject, Resource, Role};
pub use state::{Child, State};
pub use types::TypeTable;
