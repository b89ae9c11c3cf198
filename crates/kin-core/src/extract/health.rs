//! Whether an object has reached the state that its spec asks for.
//!
//! The order is that of kstatus: deletion, observed generation, `Stalled` and `Reconciling`, then rules by kind,
//! then the words that controllers commonly use.

use std::sync::Arc;

use serde_json::Value;

use super::conditions::excerpt;
use super::custom_health;
use crate::base::{GroupKind, at, text};
use crate::record::{Condition, Health, HealthStatus};

const OF_EVERY_KIND: &[&str] = &[
    "status.conditions.message",
    "status.conditions.reason",
    "status.conditions.status",
    "status.conditions.type",
    "status.observedGeneration",
];
const OF_PODS: &[&str] = &[
    "status.containerStatuses.lastState.terminated.reason",
    "status.containerStatuses.ready",
    "status.containerStatuses.restartCount",
    "status.containerStatuses.state.terminated.reason",
    "status.containerStatuses.state.waiting.message",
    "status.containerStatuses.state.waiting.reason",
    "status.initContainerStatuses.lastState.terminated.reason",
    "status.initContainerStatuses.restartCount",
    "status.initContainerStatuses.state.terminated.reason",
    "status.initContainerStatuses.state.waiting.message",
    "status.initContainerStatuses.state.waiting.reason",
    "status.phase",
    "status.reason",
];
const OF_REPLICA_SETS: &[&str] = &["spec.replicas", "status.readyReplicas", "status.replicas"];
const OF_OTHERS: &[&str] = &[
    "spec.suspend",
    "spec.type",
    "spec.updateStrategy.type",
    "spec.updateStrategy.rollingUpdate.partition",
    "status.active",
    "status.desiredNumberScheduled",
    "status.health.status",
    "status.loadBalancer.ingress.ip",
    "status.numberReady",
    "status.sync.status",
    "status.updatedNumberScheduled",
    "status.updatedReplicas",
];

/// The paths that the health of any kind is taken from.
pub(super) fn paths() -> Vec<&'static str> {
    [OF_EVERY_KIND, OF_PODS, OF_REPLICA_SETS, OF_OTHERS, &custom_health::PHASES].concat()
}

pub(super) fn paths_of(kind: &GroupKind) -> Vec<&'static str> {
    match (kind.group.as_str(), kind.kind.as_str()) {
        ("", "Pod") => [OF_EVERY_KIND, OF_PODS].concat(),
        ("apps", "ReplicaSet") => [OF_EVERY_KIND, OF_REPLICA_SETS].concat(),
        _ => paths(),
    }
}

pub(crate) fn conditions(body: &Value) -> Vec<Condition> {
    let condition = |written: &Value| Condition {
        name: text(written, "type").into(),
        // Unquoted in YAML, `True` arrives as a boolean.
        status: written["status"]
            .as_bool()
            .map_or(text(written, "status"), |on| if on { "True" } else { "False" })
            .into(),
        reason: text(written, "reason").into(),
    };
    at(body, "status.conditions").as_array().into_iter().flatten().map(condition).collect()
}

/// `None` when the object says nothing of its health.
pub(super) fn assess(
    kind: &GroupKind,
    generation: Option<i64>,
    body: &Value,
    conditions: &[Condition],
) -> Option<Health> {
    if !body["status"].is_object() {
        return None;
    }
    let status = Status { body, conditions };
    let mut health = status.by_kind(kind).or_else(|| status.by_convention());
    let observed = integer(at(body, "status.observedGeneration"));
    let overriding = if kind.kind != "Pod" && generation.zip(observed).is_some_and(|(wanted, seen)| seen < wanted) {
        Some(Health::new(HealthStatus::InProgress, "NotYetObserved"))
    } else if let Some(stalled) = status.condition("Stalled", "True") {
        Some(Health::new(HealthStatus::Failed, stalled))
    } else {
        status.condition("Reconciling", "True").map(|reason| Health::new(HealthStatus::InProgress, reason))
    };
    if let Some(overriding) = overriding {
        health = Some(Health { ready: health.and_then(|health| health.ready), ..overriding });
    }
    health.map(|health| if health.status == HealthStatus::Current { health } else { status.explained(health) })
}

/// A tool that has handled a dump may have written 2 as `2.0` or `"2"`.
pub(super) fn integer(value: &Value) -> Option<i64> {
    let rewritten = || value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| number.fract() == 0.0);
    value.as_i64().or_else(|| rewritten().map(|number| number as i64))
}

struct Status<'a> {
    body: &'a Value,
    conditions: &'a [Condition],
}

impl Status<'_> {
    /// The reason of a condition, if it has this status.
    fn condition(&self, name: &str, status: &str) -> Option<&str> {
        self.conditions.iter().find(|c| c.name == name && c.status == status).map(|c| c.reason.as_str())
    }

    /// The statuses of a Pod's containers.
    fn containers(&self) -> impl Iterator<Item = &Value> {
        let lists = ["initContainerStatuses", "containerStatuses"].map(|field| self.body["status"][field].as_array());
        lists.into_iter().flatten().flatten()
    }

    fn count(&self, field: &str) -> i64 {
        integer(&self.body["status"][field]).unwrap_or(0)
    }

    fn by_kind(&self, kind: &GroupKind) -> Option<Health> {
        use HealthStatus::{Current, Failed, InProgress};
        let phase = text(self.body, "status.phase");
        Some(match (kind.group.as_str(), kind.kind.as_str()) {
            ("", "Pod") => self.pod(phase),
            ("", "ReplicationController") | ("apps", "ReplicaSet") => self.replicated(false),
            ("apps", "Deployment" | "StatefulSet") => self.replicated(true),
            ("apps", "DaemonSet") => {
                let (ready, wanted) = (self.count("numberReady"), self.count("desiredNumberScheduled"));
                let done = ready >= wanted && (!self.rolls_out() || self.count("updatedNumberScheduled") >= wanted);
                Health::new(if done { Current } else { InProgress }, "").counting(ready, wanted)
            }
            ("batch", "Job") => match (self.condition("Complete", "True"), self.condition("Failed", "True")) {
                (Some(_), _) => Health::new(Current, "Complete"),
                (_, Some(reason)) => Health::new(Failed, reason),
                _ if at(self.body, "spec.suspend") == true => Health::new(Current, "Suspended"),
                _ => Health::new(InProgress, if self.count("active") > 0 { "Running" } else { "Pending" }),
            },
            ("", "PersistentVolumeClaim" | "PersistentVolume" | "Namespace") => match phase {
                // A released volume waits for its provisioner, or for a person.
                "Pending" | "Released" => Health::new(InProgress, phase),
                "Lost" | "Failed" => Health::new(Failed, phase),
                _ => Health::new(Current, phase),
            },
            ("", "Service") => {
                let waiting = text(self.body, "spec.type") == "LoadBalancer"
                    && at(self.body, "status.loadBalancer.ingress").as_array().is_none_or(Vec::is_empty);
                if waiting { Health::new(InProgress, "NoAddress") } else { Health::new(Current, "") }
            }
            ("argoproj.io", "Application") => {
                let (health, sync) = (text(self.body, "status.health.status"), text(self.body, "status.sync.status"));
                match health {
                    "" => return None,
                    "Healthy" => Health::new(if sync == "Synced" { Current } else { InProgress }, sync),
                    "Degraded" | "Missing" => Health::new(Failed, health),
                    _ => Health::new(InProgress, health),
                }
            }
            _ => return None,
        })
    }

    fn pod(&self, phase: &str) -> Health {
        let statuses = |field: &str| self.body["status"][field].as_array().into_iter().flatten();
        let reason_at = |path| {
            let reasons = self.containers().map(|container| text(container, path));
            reasons.into_iter().find(|reason| !["", "Completed", "PodInitializing"].contains(reason))
        };
        let own_reason = Some(text(self.body, "status.reason")).filter(|reason| !reason.is_empty());
        let trouble = own_reason.or(reason_at("state.waiting.reason")).or(reason_at("state.terminated.reason"));
        let is_fatal =
            |reason: &str| reason.ends_with("BackOff") || reason.contains("Err") || reason == "InvalidImageName";
        let health = match (phase, trouble) {
            ("Succeeded", _) => Health::new(HealthStatus::Current, "Completed"),
            ("Failed", _) => Health::new(HealthStatus::Failed, trouble.unwrap_or(phase)),
            _ if self.condition("Ready", "True").is_some() => Health::new(HealthStatus::Current, ""),
            (_, Some(reason)) if is_fatal(reason) => Health::new(HealthStatus::Failed, reason),
            _ => {
                let unmet = self.condition("PodScheduled", "False").or(self.condition("Ready", "False"));
                Health::new(HealthStatus::InProgress, trouble.or(unmet).unwrap_or(phase))
            }
        };
        match statuses("containerStatuses").count() {
            0 => health,
            all => {
                health.counting(statuses("containerStatuses").filter(|c| c["ready"] == true).count() as i64, all as i64)
            }
        }
    }

    fn replicated(&self, has_rollouts: bool) -> Health {
        let (ready, wanted) = (self.count("readyReplicas"), integer(at(self.body, "spec.replicas")).unwrap_or(1));
        let held_back = integer(at(self.body, "spec.updateStrategy.rollingUpdate.partition")).unwrap_or(0);
        let outdated =
            has_rollouts && self.rolls_out() && self.count("updatedReplicas") < wanted.saturating_sub(held_back);
        let health = match self.condition("Progressing", "False").or(self.condition("ReplicaFailure", "True")) {
            Some(reason) => Health::new(HealthStatus::Failed, reason),
            None if outdated => Health::new(HealthStatus::InProgress, "Updating"),
            None if ready < wanted => Health::new(HealthStatus::InProgress, "NotAllReady"),
            None if self.count("replicas") > wanted => Health::new(HealthStatus::InProgress, "ScalingDown"),
            None => Health::new(HealthStatus::Current, ""),
        };
        health.counting(ready, wanted)
    }

    fn rolls_out(&self) -> bool {
        text(self.body, "spec.updateStrategy.type") != "OnDelete"
    }

    fn by_convention(&self) -> Option<Health> {
        let (health, cause) = custom_health::assess(self.body, self.conditions)?;
        let cause = cause.filter(|_| health.status != HealthStatus::Current);
        let message = cause.and_then(|cause| self.message(|condition| condition.name == cause.name));
        Some(Health { message, ..health })
    }

    /// Adds what else the status says of the cause.
    fn explained(&self, health: Health) -> Health {
        let restarts =
            self.containers().filter_map(|container| u32::try_from(integer(&container["restartCount"])?).ok());
        let mut exits = self.containers().map(|container| text(container, "lastState.terminated.reason"));
        // The message of a container that has ended is its own output, which can hold anything.
        let waiting = self.containers().map(|container| text(container, "state.waiting.message"));
        let gives_reason = |condition: &Condition| Some(&condition.reason) == health.reason.as_ref();
        let is_unmet =
            |condition: &Condition| condition.status == "False" && ["Ready", "Available"].contains(&&*condition.name);
        Health {
            restarts: restarts.reduce(u32::saturating_add).filter(|&count| count > 0),
            last_exit: exits.find(|reason| !["", "Completed"].contains(reason)).map(Arc::from),
            message: (health.message.clone())
                .or_else(|| waiting.into_iter().find_map(quoted))
                .or_else(|| self.message(gives_reason))
                .or_else(|| self.message(is_unmet)),
            ..health
        }
    }

    /// That of the first condition that is meant and has one.
    fn message(&self, is_meant: impl Fn(&Condition) -> bool) -> Option<Arc<str>> {
        let written = at(self.body, "status.conditions").as_array()?.iter().zip(self.conditions);
        written.filter(|(_, condition)| is_meant(condition)).find_map(|(written, _)| quoted(text(written, "message")))
    }
}

fn quoted(message: &str) -> Option<Arc<str>> {
    (!message.is_empty()).then(|| excerpt(message).into())
}
