//! Decides which dry runs to ask for, and what their replies mean.
//!
//! No reason code marks an immutable field, and a CEL rule's message can say anything. So a refused apply is a replace
//! when the server would take the same manifest as a new object, and not as an overwrite of the old one.

use std::collections::BTreeMap;

use serde_json::Value;

use super::diff::strip_server_fields;
use super::refusal::Refusal;
use crate::{Blind, Ref};

/// One manifest, with what is known of its object and what the server has said of it. It holds Secret values.
pub struct Trial {
    pub(super) object: Ref,
    pub(super) manifest: Value,
    pub(super) current: Current,
    replies: BTreeMap<Probe, Result<Value, String>>,
    untried: Option<String>,
}

/// The object that a manifest would be applied to.
#[non_exhaustive]
pub enum Current {
    Found(Value),
    Absent,
    Unseen(Blind),
}

/// A request that changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Probe {
    /// A dry run of a server-side apply, which with `force` takes fields from other managers.
    Apply { force: bool },
    /// A dry run of a create.
    Create,
    /// A dry run of a PUT.
    Overwrite,
    /// An access review for this verb. Its reply is a boolean.
    May(&'static str),
}

pub(super) enum Verdict<'a> {
    /// With the object as it would be stored.
    Accepted(&'a Value),
    Conflict,
    Replace(Refusal<'a>),
    /// Refused as an update, and the server would not say whether a new object is any better.
    Refused(Refusal<'a>),
    /// Valid alone, but not once merged with the fields that the object has.
    BadMerge(Refusal<'a>),
    Invalid(Refusal<'a>),
    Untried(String),
}

/// Why a reply cannot be had.
enum Halt {
    Needs(Probe),
    Failed(String),
}

impl Trial {
    pub fn new(object: Ref, mut manifest: Value, current: Current) -> Self {
        strip_server_fields(&mut manifest);
        if let Some(metadata) = manifest.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata.remove("namespace");
            if !object.namespace.is_empty() {
                metadata.insert("namespace".into(), object.namespace.as_str().into());
            }
        }
        Self { object, manifest, current, replies: BTreeMap::new(), untried: None }
    }

    /// The request to make next. `None` once the trial is decided.
    pub fn next_probe(&self) -> Option<Probe> {
        match self.decide() {
            Err(Halt::Needs(probe)) => Some(probe),
            _ => None,
        }
    }

    /// What to send with a dry run.
    pub fn body(&self, probe: Probe) -> Value {
        let mut body = self.manifest.clone();
        // Custom resources cannot be overwritten without it.
        if let (Probe::Overwrite, Current::Found(live)) = (probe, &self.current) {
            body["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        }
        body
    }

    /// Takes the body of a reply, which is a `Status` for a refusal, or the reason why none came.
    pub fn record(&mut self, probe: Probe, reply: Result<Value, String>) {
        self.replies.insert(probe, reply);
    }

    /// Ends the trial without asking the server.
    pub fn skip(&mut self, why: &str) {
        self.untried = Some(why.into());
    }

    pub(super) fn verdict(&self) -> Verdict<'_> {
        self.decide().unwrap_or_else(|halt| match halt {
            Halt::Failed(why) => Verdict::Untried(why),
            Halt::Needs(_) => Verdict::Untried("the server was not asked".into()),
        })
    }

    /// The refusal of the apply without force, which names any conflicts.
    pub(super) fn first_refusal(&self) -> Option<Refusal<'_>> {
        Refusal::of(self.reply(Probe::Apply { force: false }).ok()?)
    }

    fn decide(&self) -> Result<Verdict<'_>, Halt> {
        if let Some(why) = &self.untried {
            return Err(Halt::Failed(why.clone()));
        }
        // A conflict is reported before validation, and so hides whatever else is wrong.
        let force = self.first_refusal().is_some_and(|refusal| !refusal.conflicts().is_empty());
        let reply = self.reply(Probe::Apply { force })?;
        let Some(refusal) = Refusal::of(reply) else {
            return Ok(if force { Verdict::Conflict } else { Verdict::Accepted(reply) });
        };
        if refusal.is_fault() {
            // An apply answers 500 to a value that cannot be decoded, where a create answers 400.
            let undecodable = Refusal::of(self.reply(Probe::Create)?).filter(|as_new| as_new.code() == 400);
            let why = format!("the server answered {} to a dry run", refusal.code());
            return undecodable.map(Verdict::Invalid).ok_or(Halt::Failed(why));
        }
        let is_new = matches!(self.current, Current::Absent);
        if refusal.code() == 403 && (!self.may("patch")? || (is_new && !self.may("create")?)) {
            return Err(Halt::Failed("a dry run needs the right to patch, and to create what is new".into()));
        }
        if is_new || refusal.code() == 500 {
            return Ok(Verdict::Invalid(refusal));
        }
        match self.try_anew(refusal) {
            Err(Halt::Failed(_)) => Ok(Verdict::Refused(refusal)),
            outcome => outcome,
        }
    }

    fn try_anew<'a>(&'a self, as_update: Refusal<'a>) -> Result<Verdict<'a>, Halt> {
        let live = if let Current::Found(live) = &self.current { live } else { &Value::Null };
        if let Some(as_new) = Refusal::of(self.reply(Probe::Create)?)
            && !as_new.is_for_the_old_object(&self.manifest, live)
        {
            let is_unjudged = as_new.is_fault() || (as_new.code() == 403 && !self.may("create")?);
            return Ok(if is_unjudged { Verdict::Refused(as_update) } else { Verdict::Invalid(as_new) });
        }
        match self.reply(Probe::Overwrite) {
            Ok(reply) if Refusal::of(reply).is_none() => Ok(Verdict::BadMerge(as_update)),
            Err(Halt::Needs(probe)) => Err(Halt::Needs(probe)),
            _ => Ok(Verdict::Replace(as_update)),
        }
    }

    fn may(&self, verb: &'static str) -> Result<bool, Halt> {
        Ok(*self.reply(Probe::May(verb))? == true)
    }

    fn reply(&self, probe: Probe) -> Result<&Value, Halt> {
        let reply = self.replies.get(&probe).ok_or(Halt::Needs(probe))?;
        reply.as_ref().map_err(|why| Halt::Failed(format!("a dry run failed: {why}")))
    }
}
