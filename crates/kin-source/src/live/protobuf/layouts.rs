//! Where protobuf has the fields that kin reads of Pods and ReplicaSets. Those are most of a cluster's bodies, and a
//! server encodes them several times faster than in JSON.
//!
//! The numbers are those of `generated.proto` in `k8s.io/api`, and never change within a version of a kind.

use kin_core::{Extractor, KindInfo};

use Form::{Count, Flag, Inline, List, Map, Message, Number, Text, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Pod,
    ReplicaSet,
}

impl Layout {
    /// `None` for another kind, and where a rule reads a field that is not laid out here, as a user's may.
    pub(crate) fn of(info: &KindInfo, extractor: &Extractor) -> Option<Self> {
        let layout = match (info.api_version().as_str(), info.kind.kind.as_str()) {
            ("v1", "Pod") => Self::Pod,
            ("apps/v1", "ReplicaSet") => Self::ReplicaSet,
            _ => return None,
        };
        extractor.paths_of(&info.kind).iter().all(|path| layout.has(path)).then_some(layout)
    }

    pub(super) fn has(self, path: &str) -> bool {
        has_value_at(self.fields(), path)
    }

    pub(super) fn fields(self) -> &'static [Field] {
        match self {
            Self::Pod => POD,
            Self::ReplicaSet => REPLICA_SET,
        }
    }
}

/// Its number, and its name in JSON.
pub(super) type Field = (usize, &'static str, Form);

#[derive(Clone, Copy)]
pub(super) enum Form {
    Text,
    Number,
    /// A number that JSON leaves out when it is zero.
    Count,
    Flag,
    Time,
    /// From text to text.
    Map,
    List(&'static Form),
    Message(&'static [Field]),
    /// A message whose fields JSON has among those around it.
    Inline(&'static [Field]),
}

/// A path that ends at a message asks for all of it, which no layout has.
fn has_value_at(fields: &[Field], path: &str) -> bool {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    fields.iter().any(|&(_, name, form)| match form {
        Inline(inner) => has_value_at(inner, path),
        Message(inner) | List(&Message(inner)) => name == key && has_value_at(inner, rest),
        _ => name == key && rest.is_empty(),
    })
}

const POD: &[Field] =
    &[(1, "metadata", Message(METADATA)), (2, "spec", Message(POD_SPEC)), (3, "status", Message(POD_STATUS))];

const REPLICA_SET: &[Field] = &[
    (1, "metadata", Message(METADATA)),
    (2, "spec", Message(&[(1, "replicas", Number), (3, "template", Message(&[(2, "spec", Message(POD_SPEC))]))])),
    (3, "status", Message(REPLICA_SET_STATUS)),
];

const METADATA: &[Field] = &[
    (1, "name", Text),
    (3, "namespace", Text),
    (5, "uid", Text),
    (6, "resourceVersion", Text),
    (7, "generation", Count),
    (8, "creationTimestamp", Time),
    (9, "deletionTimestamp", Time),
    (11, "labels", Map),
    (12, "annotations", Map),
    (13, "ownerReferences", List(&Message(OWNER))),
    (14, "finalizers", List(&Text)),
    (17, "managedFields", List(&Message(&[(1, "manager", Text), (2, "operation", Text)]))),
];

const OWNER: &[Field] = &[
    (1, "kind", Text),
    (3, "name", Text),
    (4, "uid", Text),
    (5, "apiVersion", Text),
    (6, "controller", Flag),
    (7, "blockOwnerDeletion", Flag),
];

const POD_SPEC: &[Field] = &[
    (1, "volumes", List(&Message(&[(2, "", Inline(VOLUME_SOURCE))]))),
    (2, "containers", List(&Message(CONTAINER))),
    (8, "serviceAccountName", Text),
    (10, "nodeName", Text),
    (15, "imagePullSecrets", List(&Message(NAME))),
    (20, "initContainers", List(&Message(CONTAINER))),
    (24, "priorityClassName", Text),
    (29, "runtimeClassName", Text),
    (34, "ephemeralContainers", List(&Message(&[(1, "", Inline(CONTAINER))]))),
    (39, "resourceClaims", List(&Message(&[(3, "resourceClaimName", Text), (4, "resourceClaimTemplateName", Text)]))),
];

const CONTAINER: &[Field] = &[
    (7, "env", List(&Message(&[(3, "valueFrom", Message(VALUE_SOURCE))]))),
    (19, "envFrom", List(&Message(&[(2, "configMapRef", Message(ALL_KEYS)), (3, "secretRef", Message(ALL_KEYS))]))),
];

const VALUE_SOURCE: &[Field] = &[(3, "configMapKeyRef", Message(ONE_KEY)), (4, "secretKeyRef", Message(ONE_KEY))];

const VOLUME_SOURCE: &[Field] = &[
    (6, "secret", Message(&[(1, "secretName", Text), (4, "optional", Flag)])),
    (10, "persistentVolumeClaim", Message(&[(1, "claimName", Text)])),
    (19, "configMap", Message(FILES)),
    (26, "projected", Message(&[(1, "sources", List(&Message(PROJECTION)))])),
    (28, "csi", Message(&[(1, "driver", Text), (5, "nodePublishSecretRef", Message(NEVER_OPTIONAL))])),
];

/// A link looks for `optional` here too. No field has the number 0.
const NEVER_OPTIONAL: &[Field] = &[(1, "name", Text), (0, "optional", Flag)];

const PROJECTION: &[Field] = &[(1, "secret", Message(FILES)), (3, "configMap", Message(FILES))];

const NAME: &[Field] = &[(1, "name", Text)];
const ALL_KEYS: &[Field] = &[(1, "", Inline(NAME)), (2, "optional", Flag)];
const ONE_KEY: &[Field] = &[(1, "", Inline(NAME)), (3, "optional", Flag)];
const FILES: &[Field] = &[(1, "", Inline(NAME)), (4, "optional", Flag)];

const POD_STATUS: &[Field] = &[
    (1, "phase", Text),
    (2, "conditions", List(&Message(POD_CONDITION))),
    (4, "reason", Text),
    (8, "containerStatuses", List(&Message(CONTAINER_STATUS))),
    (10, "initContainerStatuses", List(&Message(CONTAINER_STATUS))),
    (17, "observedGeneration", Count),
];

const POD_CONDITION: &[Field] = &[(1, "type", Text), (2, "status", Text), (5, "reason", Text), (6, "message", Text)];

const CONTAINER_STATUS: &[Field] = &[
    (2, "state", Message(CONTAINER_STATE)),
    (3, "lastState", Message(CONTAINER_STATE)),
    (4, "ready", Flag),
    (5, "restartCount", Number),
];

const CONTAINER_STATE: &[Field] = &[
    (1, "waiting", Message(&[(1, "reason", Text), (2, "message", Text)])),
    (3, "terminated", Message(&[(3, "reason", Text)])),
];

const REPLICA_SET_STATUS: &[Field] = &[
    (1, "replicas", Number),
    (3, "observedGeneration", Count),
    (4, "readyReplicas", Count),
    (6, "conditions", List(&Message(CONDITION))),
];

const CONDITION: &[Field] = &[(1, "type", Text), (2, "status", Text), (4, "reason", Text), (5, "message", Text)];
