# An invented cluster that runs a small web shop. Every reference in it resolves, so it can be read as complete:
#
#   kin tree deploy/web -n shop --from examples/shop.yaml --complete
#
# Defaulted fields, the control plane and the operators' own workloads are left out. The Secrets hold dummy values.
---
# The shop's Namespace, which Argo CD manages.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  uid: 6513270e-269e-4d37-b2a7-4de452e6b438
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {kubernetes.io/metadata.name: shop}
  annotations: {argocd.argoproj.io/tracking-id: shop:/Namespace:shop/shop}
spec: {finalizers: [kubernetes]}
status: {phase: Active}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  namespace: shop
  uid: d23f0824-128b-4f33-8c5c-7fd0a6a3a450
  creationTimestamp: "2026-03-16T10:04:21Z"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-root-ca.crt
  namespace: shop
  uid: 9531985d-5d9d-49f8-9818-e811892f902b
  creationTimestamp: "2026-03-16T10:04:21Z"
data: {ca.crt: not-a-real-certificate}
---
# The storefront. One of its three Pods keeps running out of memory.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  namespace: shop
  uid: 36f675cc-81e7-4ef5-a8e2-5d940ed90475
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {argocd.argoproj.io/tracking-id: shop:/ServiceAccount:shop/web}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-config
  namespace: shop
  uid: 6b0d549b-6f03-475a-9600-a35a099950d8
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {argocd.argoproj.io/tracking-id: shop:/ConfigMap:shop/web-config}
data: {DATABASE_HOST: postgres, PUBLIC_URL: https://shop.example.com}
---
apiVersion: v1
kind: Secret
metadata:
  name: db-credentials
  namespace: shop
  uid: 8d116ece-1738-47d9-bd9c-172411e20b8f
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {argocd.argoproj.io/tracking-id: shop:/Secret:shop/db-credentials}
type: Opaque
data: {password: bm90LWEtcmVhbC1wYXNzd29yZA==}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  uid: 90c192cf-d3ac-44af-8f21-ddb66cad4a26
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: web}
  annotations: {deployment.kubernetes.io/revision: "12", argocd.argoproj.io/tracking-id: shop:apps/Deployment:shop/web}
  generation: 19
  managedFields:
  - manager: argocd-controller
    operation: Apply
    apiVersion: apps/v1
    time: "2026-12-15T09:41:37Z"
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata: {f:annotations: {f:argocd.argoproj.io/tracking-id: {}}, f:labels: {f:app: {}}}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata: {f:labels: {f:app: {}}}
          f:spec:
            f:automountServiceAccountToken: {}
            f:serviceAccountName: {}
            f:containers:
              'k:{"name":"web"}':
                .: {}
                f:envFrom: {}
                f:image: {}
                f:name: {}
                f:env: {'k:{"name":"PGPASSWORD"}': {.: {}, f:name: {}, f:valueFrom: {f:secretKeyRef: {}}}}
  - manager: kube-controller-manager
    operation: Update
    apiVersion: apps/v1
    subresource: scale
    fieldsType: FieldsV1
    fieldsV1: {f:spec: {f:replicas: {}}}
  - manager: kube-controller-manager
    operation: Update
    apiVersion: apps/v1
    subresource: status
    time: "2026-12-18T06:15:02Z"
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata: {f:annotations: {f:deployment.kubernetes.io/revision: {}}}
      f:status:
        f:availableReplicas: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:unavailableReplicas: {}
        f:updatedReplicas: {}
        f:conditions:
          .: {}
          'k:{"type":"Available"}': {.: {}, f:reason: {}, f:status: {}, f:type: {}, f:message: {}}
          'k:{"type":"Progressing"}': {.: {}, f:reason: {}, f:status: {}, f:type: {}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      containers:
      - name: web
        image: registry.example.com/shop/web:2.4.0
        envFrom: [{configMapRef: {name: web-config}}]
        env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status:
  observedGeneration: 19
  replicas: 3
  readyReplicas: 2
  availableReplicas: 2
  updatedReplicas: 3
  unavailableReplicas: 1
  conditions:
  - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
  - type: Available
    status: "False"
    reason: MinimumReplicasUnavailable
    message: Deployment does not have minimum availability.
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-5f6b8d7c94
  namespace: shop
  uid: a170b338-3926-4059-b28c-105d1fb17c23
  creationTimestamp: "2026-11-24T14:20:11Z"
  labels: {app: web, pod-template-hash: "5f6b8d7c94"}
  annotations: {deployment.kubernetes.io/revision: "11", argocd.argoproj.io/tracking-id: shop:apps/Deployment:shop/web}
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: web
    uid: 90c192cf-d3ac-44af-8f21-ddb66cad4a26
    controller: true
    blockOwnerDeletion: true
  generation: 4
spec:
  replicas: 0
  selector: {matchLabels: {app: web, pod-template-hash: "5f6b8d7c94"}}
  template:
    metadata: {labels: {app: web, pod-template-hash: "5f6b8d7c94"}}
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      containers:
      - name: web
        image: registry.example.com/shop/web:2.3.1
        envFrom: [{configMapRef: {name: web-config}}]
        env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status: {observedGeneration: 4, replicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-7d9c6b5f48
  namespace: shop
  uid: 0fd630f1-f29d-4da9-953f-48f1a09f76b5
  creationTimestamp: "2026-12-15T09:41:37Z"
  labels: {app: web, pod-template-hash: "7d9c6b5f48"}
  annotations: {deployment.kubernetes.io/revision: "12", argocd.argoproj.io/tracking-id: shop:apps/Deployment:shop/web}
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: web
    uid: 90c192cf-d3ac-44af-8f21-ddb66cad4a26
    controller: true
    blockOwnerDeletion: true
  generation: 3
spec:
  replicas: 3
  selector: {matchLabels: {app: web, pod-template-hash: "7d9c6b5f48"}}
  template:
    metadata: {labels: {app: web, pod-template-hash: "7d9c6b5f48"}}
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      containers:
      - name: web
        image: registry.example.com/shop/web:2.4.0
        envFrom: [{configMapRef: {name: web-config}}]
        env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status: {observedGeneration: 3, replicas: 3, readyReplicas: 2, availableReplicas: 2}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7d9c6b5f48-4xk2p
  namespace: shop
  uid: 0cb1e29c-658c-4a14-95e6-0af593bd04cf
  creationTimestamp: "2026-12-15T09:41:37Z"
  labels: {app: web, pod-template-hash: "7d9c6b5f48"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: web-7d9c6b5f48
    uid: 0fd630f1-f29d-4da9-953f-48f1a09f76b5
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-a
  serviceAccountName: web
  automountServiceAccountToken: false
  containers:
  - name: web
    image: registry.example.com/shop/web:2.4.0
    envFrom: [{configMapRef: {name: web-config}}]
    env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status:
  phase: Running
  podIP: 10.244.1.11
  conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "True"}]
  containerStatuses: [{name: web, ready: true, restartCount: 0, state: {running: {startedAt: "2026-12-15T09:41:37Z"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7d9c6b5f48-m8qzt
  namespace: shop
  uid: 8e81973e-0bec-47b0-b898-d190f9ebdacc
  creationTimestamp: "2026-12-15T09:41:37Z"
  labels: {app: web, pod-template-hash: "7d9c6b5f48"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: web-7d9c6b5f48
    uid: 0fd630f1-f29d-4da9-953f-48f1a09f76b5
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-b
  serviceAccountName: web
  automountServiceAccountToken: false
  containers:
  - name: web
    image: registry.example.com/shop/web:2.4.0
    envFrom: [{configMapRef: {name: web-config}}]
    env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status:
  phase: Running
  podIP: 10.244.2.11
  conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "True"}]
  containerStatuses: [{name: web, ready: true, restartCount: 0, state: {running: {startedAt: "2026-12-15T09:41:37Z"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7d9c6b5f48-w5hrn
  namespace: shop
  uid: 6b4cb242-4a23-4596-a217-beaddbc496cb
  creationTimestamp: "2026-12-15T09:41:37Z"
  labels: {app: web, pod-template-hash: "7d9c6b5f48"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: web-7d9c6b5f48
    uid: 0fd630f1-f29d-4da9-953f-48f1a09f76b5
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-b
  serviceAccountName: web
  automountServiceAccountToken: false
  containers:
  - name: web
    image: registry.example.com/shop/web:2.4.0
    envFrom: [{configMapRef: {name: web-config}}]
    env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status:
  phase: Running
  podIP: 10.244.2.12
  conditions:
  - {type: PodScheduled, status: "True"}
  - {type: Ready, status: "False", reason: ContainersNotReady, message: "containers with unready status: [web]"}
  containerStatuses:
  - name: web
    ready: false
    restartCount: 41
    state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=web}}
    lastState: {terminated: {exitCode: 137, reason: OOMKilled}}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
  uid: 92276658-1e27-41c0-8a6a-63ec24ede6a4
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: web}
  annotations: {argocd.argoproj.io/tracking-id: shop:/Service:shop/web}
spec: {type: ClusterIP, clusterIP: 10.96.41.17, selector: {app: web}, ports: [{name: http, port: 80, targetPort: 8080}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: web-h7v2c
  namespace: shop
  uid: ae97ba94-d0ed-482f-8f6d-05584ef8aa38
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels:
    app: web
    kubernetes.io/service-name: web
    endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
  ownerReferences:
  - apiVersion: v1
    kind: Service
    name: web
    uid: 92276658-1e27-41c0-8a6a-63ec24ede6a4
    controller: true
    blockOwnerDeletion: true
addressType: IPv4
ports: [{name: http, port: 8080}]
endpoints:
- addresses: [10.244.1.11]
  conditions: {ready: true}
  targetRef: {kind: Pod, namespace: shop, name: web-7d9c6b5f48-4xk2p, uid: 0cb1e29c-658c-4a14-95e6-0af593bd04cf}
- addresses: [10.244.2.11]
  conditions: {ready: true}
  targetRef: {kind: Pod, namespace: shop, name: web-7d9c6b5f48-m8qzt, uid: 8e81973e-0bec-47b0-b898-d190f9ebdacc}
- addresses: [10.244.2.12]
  conditions: {ready: false}
  targetRef: {kind: Pod, namespace: shop, name: web-7d9c6b5f48-w5hrn, uid: 6b4cb242-4a23-4596-a217-beaddbc496cb}
---
apiVersion: v1
kind: Endpoints
metadata:
  name: web
  namespace: shop
  uid: 923a7369-94e3-4f91-9a61-dbe22e44158b
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: web, endpoints.kubernetes.io/managed-by: endpoint-controller}
subsets:
- ports: [{name: http, port: 8080}]
  addresses:
  - ip: 10.244.1.11
    targetRef: {kind: Pod, namespace: shop, name: web-7d9c6b5f48-4xk2p, uid: 0cb1e29c-658c-4a14-95e6-0af593bd04cf}
  - ip: 10.244.2.11
    targetRef: {kind: Pod, namespace: shop, name: web-7d9c6b5f48-m8qzt, uid: 8e81973e-0bec-47b0-b898-d190f9ebdacc}
  notReadyAddresses:
  - ip: 10.244.2.12
    targetRef: {kind: Pod, namespace: shop, name: web-7d9c6b5f48-w5hrn, uid: 6b4cb242-4a23-4596-a217-beaddbc496cb}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: shop
  uid: 18f135d2-5f55-4203-b018-50c5a38fd547
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {argocd.argoproj.io/tracking-id: shop:networking.k8s.io/Ingress:shop/web}
spec:
  ingressClassName: public
  tls: [{hosts: [shop.example.com], secretName: web-tls}]
  rules:
  - host: shop.example.com
    http: {paths: [{path: "/", pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}]}
status: {loadBalancer: {ingress: [{hostname: lb.example.com}]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
  namespace: shop
  uid: 907a70c3-1012-4037-b64c-e4228c38fb29
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {argocd.argoproj.io/tracking-id: shop:autoscaling/HorizontalPodAutoscaler:shop/web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 400m}}}]
status:
  currentReplicas: 3
  desiredReplicas: 3
  conditions:
  - {type: AbleToScale, status: "True", reason: ReadyForNewScale}
  - {type: ScalingActive, status: "True", reason: ValidMetricFound}
---
# Its certificate. cert-manager puts no owner on the Secret.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: web-tls
  namespace: shop
  uid: 7f150524-34b9-45df-9e77-69b10f4205b4
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {argocd.argoproj.io/tracking-id: shop:cert-manager.io/Certificate:shop/web-tls}
  generation: 1
spec:
  secretName: web-tls
  dnsNames: [shop.example.com]
  issuerRef: {group: cert-manager.io, kind: ClusterIssuer, name: self-signed}
status:
  notAfter: "2027-02-09T10:04:25Z"
  conditions:
  - type: Ready
    status: "True"
    reason: Ready
    message: Certificate is up to date and has not expired
    observedGeneration: 1
---
apiVersion: v1
kind: Secret
metadata:
  name: web-tls
  namespace: shop
  uid: c6f87718-6d76-407e-881e-d162ae2eb154
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {controller.cert-manager.io/fao: "true"}
  annotations:
    cert-manager.io/certificate-name: web-tls
    cert-manager.io/issuer-kind: ClusterIssuer
    cert-manager.io/issuer-name: self-signed
type: kubernetes.io/tls
data: {tls.crt: bm90LWEtcmVhbC1jZXJ0aWZpY2F0ZQ==, tls.key: bm90LWEtcmVhbC1rZXk=}
---
# Its uploads: a custom resource that an operator must finalize.
apiVersion: storage.example.com/v1
kind: Bucket
metadata:
  name: uploads
  namespace: shop
  uid: ec66a787-95e7-41d1-b731-af10506bf2ef
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {argocd.argoproj.io/tracking-id: shop:storage.example.com/Bucket:shop/uploads}
  finalizers: [storage.example.com/empty-bucket]
  managedFields:
  - manager: bucket-operator
    operation: Update
    apiVersion: storage.example.com/v1
    time: "2026-03-16T10:04:21Z"
    fieldsType: FieldsV1
    fieldsV1: {f:metadata: {f:finalizers: {.: {}, 'v:"storage.example.com/empty-bucket"': {}}}}
spec: {endpoint: https://objects.example.com}
status: {conditions: [{type: Ready, status: "True", reason: Provisioned}]}
---
# The database. Its claims go with the StatefulSet; the first volume is then erased, the second retained.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
  namespace: shop
  uid: 3f98e277-4cbd-47ad-9c90-a9587403e430
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: postgres}
  annotations: {argocd.argoproj.io/tracking-id: shop:apps/StatefulSet:shop/postgres}
  generation: 1
spec:
  replicas: 2
  serviceName: postgres
  selector: {matchLabels: {app: postgres}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  updateStrategy: {type: RollingUpdate}
  template:
    metadata: {labels: {app: postgres}}
    spec:
      serviceAccountName: default
      automountServiceAccountToken: false
      containers:
      - name: postgres
        image: registry.example.com/postgres:17.6
        env: [{name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
        volumeMounts: [{name: data, mountPath: "/var/lib/postgresql/data"}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], storageClassName: ssd, resources: {requests: {storage: 100Gi}}}
status:
  observedGeneration: 1
  replicas: 2
  readyReplicas: 2
  availableReplicas: 2
  currentReplicas: 2
  updatedReplicas: 2
  currentRevision: postgres-6c8f7b9d54
  updateRevision: postgres-6c8f7b9d54
---
apiVersion: apps/v1
kind: ControllerRevision
metadata:
  name: postgres-6c8f7b9d54
  namespace: shop
  uid: c7a2ea20-b2f1-4c94-ae05-319acb5c7427
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: postgres, controller.kubernetes.io/hash: "6c8f7b9d54"}
  annotations: {argocd.argoproj.io/tracking-id: shop:apps/StatefulSet:shop/postgres}
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: postgres
    uid: 3f98e277-4cbd-47ad-9c90-a9587403e430
    controller: true
    blockOwnerDeletion: true
revision: 1
data:
  spec:
    template:
      $patch: replace
      metadata: {labels: {app: postgres}}
      spec:
        serviceAccountName: default
        automountServiceAccountToken: false
        containers:
        - name: postgres
          image: registry.example.com/postgres:17.6
          env: [{name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
          volumeMounts: [{name: data, mountPath: "/var/lib/postgresql/data"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-0
  namespace: shop
  uid: 4cdd2055-930d-4eaf-94f4-733f3e7d1bfb
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: postgres, controller-revision-hash: postgres-6c8f7b9d54, statefulset.kubernetes.io/pod-name: postgres-0}
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: postgres
    uid: 3f98e277-4cbd-47ad-9c90-a9587403e430
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-a
  serviceAccountName: default
  automountServiceAccountToken: false
  containers:
  - name: postgres
    image: registry.example.com/postgres:17.6
    env: [{name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
    volumeMounts: [{name: data, mountPath: "/var/lib/postgresql/data"}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-postgres-0}}]
status:
  phase: Running
  podIP: 10.244.1.12
  conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "True"}]
  containerStatuses:
  - {name: postgres, ready: true, restartCount: 0, state: {running: {startedAt: "2026-03-16T10:04:21Z"}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-postgres-0
  namespace: shop
  uid: 57ee05cd-e009-42c7-bebf-f20686734721
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: postgres}
  annotations: {pv.kubernetes.io/bind-completed: "yes"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: postgres
    uid: 3f98e277-4cbd-47ad-9c90-a9587403e430
    controller: true
    blockOwnerDeletion: true
  finalizers: [kubernetes.io/pvc-protection]
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ssd
  resources: {requests: {storage: 100Gi}}
  volumeName: pvc-57ee05cd-e009-42c7-bebf-f20686734721
status: {phase: Bound, capacity: {storage: 100Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-57ee05cd-e009-42c7-bebf-f20686734721
  uid: faecbd38-9be4-4cfc-89b6-4a0872e6cc3a
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {pv.kubernetes.io/provisioned-by: disk.csi.example.com}
  finalizers: [external-provisioner.volume.kubernetes.io/finalizer, kubernetes.io/pv-protection]
spec:
  persistentVolumeReclaimPolicy: Delete
  storageClassName: ssd
  accessModes: [ReadWriteOnce]
  capacity: {storage: 100Gi}
  csi: {driver: disk.csi.example.com, volumeHandle: disk-babced20}
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    namespace: shop
    name: data-postgres-0
    uid: 57ee05cd-e009-42c7-bebf-f20686734721
status: {phase: Bound}
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-1
  namespace: shop
  uid: 6b0a18e8-830e-47bc-9e39-8f1012bd4ace
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: postgres, controller-revision-hash: postgres-6c8f7b9d54, statefulset.kubernetes.io/pod-name: postgres-1}
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: postgres
    uid: 3f98e277-4cbd-47ad-9c90-a9587403e430
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-b
  serviceAccountName: default
  automountServiceAccountToken: false
  containers:
  - name: postgres
    image: registry.example.com/postgres:17.6
    env: [{name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
    volumeMounts: [{name: data, mountPath: "/var/lib/postgresql/data"}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-postgres-1}}]
status:
  phase: Running
  podIP: 10.244.2.13
  conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "True"}]
  containerStatuses:
  - {name: postgres, ready: true, restartCount: 0, state: {running: {startedAt: "2026-03-16T10:04:21Z"}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-postgres-1
  namespace: shop
  uid: 26e87555-5790-482e-81d3-fcff2a3af4d4
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: postgres}
  annotations: {pv.kubernetes.io/bind-completed: "yes"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: postgres
    uid: 3f98e277-4cbd-47ad-9c90-a9587403e430
    controller: true
    blockOwnerDeletion: true
  finalizers: [kubernetes.io/pvc-protection]
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ssd
  resources: {requests: {storage: 100Gi}}
  volumeName: pvc-26e87555-5790-482e-81d3-fcff2a3af4d4
status: {phase: Bound, capacity: {storage: 100Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-26e87555-5790-482e-81d3-fcff2a3af4d4
  uid: f646e1f4-0a09-4c97-abf4-6c697d2caf82
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {pv.kubernetes.io/provisioned-by: disk.csi.example.com}
  finalizers: [kubernetes.io/pv-protection]
spec:
  persistentVolumeReclaimPolicy: Retain
  storageClassName: ssd
  accessModes: [ReadWriteOnce]
  capacity: {storage: 100Gi}
  csi: {driver: disk.csi.example.com, volumeHandle: disk-eeeacbe2}
  claimRef:
    apiVersion: v1
    kind: PersistentVolumeClaim
    namespace: shop
    name: data-postgres-1
    uid: 26e87555-5790-482e-81d3-fcff2a3af4d4
status: {phase: Bound}
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
  namespace: shop
  uid: 8ede0d7a-c3ba-4a9e-93de-ef86ab1031d0
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: postgres}
  annotations: {argocd.argoproj.io/tracking-id: shop:/Service:shop/postgres}
spec:
  type: ClusterIP
  clusterIP: None
  selector: {app: postgres}
  ports: [{name: postgres, port: 5432, targetPort: 5432}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: postgres-q4n9d
  namespace: shop
  uid: d17f9aca-e01f-4057-8a02-135e92b1d3f2
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels:
    app: postgres
    service.kubernetes.io/headless: ""
    kubernetes.io/service-name: postgres
    endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
  ownerReferences:
  - apiVersion: v1
    kind: Service
    name: postgres
    uid: 8ede0d7a-c3ba-4a9e-93de-ef86ab1031d0
    controller: true
    blockOwnerDeletion: true
addressType: IPv4
ports: [{name: postgres, port: 5432}]
endpoints:
- addresses: [10.244.1.12]
  conditions: {ready: true}
  targetRef: {kind: Pod, namespace: shop, name: postgres-0, uid: 4cdd2055-930d-4eaf-94f4-733f3e7d1bfb}
- addresses: [10.244.2.13]
  conditions: {ready: true}
  targetRef: {kind: Pod, namespace: shop, name: postgres-1, uid: 6b0a18e8-830e-47bc-9e39-8f1012bd4ace}
---
apiVersion: v1
kind: Endpoints
metadata:
  name: postgres
  namespace: shop
  uid: 59a54a7b-b1fe-408f-9712-42425051c1cc
  creationTimestamp: "2026-03-16T10:04:21Z"
  labels: {app: postgres, service.kubernetes.io/headless: "", endpoints.kubernetes.io/managed-by: endpoint-controller}
subsets:
- ports: [{name: postgres, port: 5432}]
  addresses:
  - ip: 10.244.1.12
    targetRef: {kind: Pod, namespace: shop, name: postgres-0, uid: 4cdd2055-930d-4eaf-94f4-733f3e7d1bfb}
  - ip: 10.244.2.13
    targetRef: {kind: Pod, namespace: shop, name: postgres-1, uid: 6b0a18e8-830e-47bc-9e39-8f1012bd4ace}
---
# Its nightly backup, which mounts the second claim.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
  namespace: shop
  uid: cc011cdd-9474-431b-bf26-144b98289fcd
  creationTimestamp: "2026-03-16T10:04:21Z"
  annotations: {argocd.argoproj.io/tracking-id: shop:batch/CronJob:shop/backup}
spec:
  schedule: "0 2 * * *"
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      template:
        spec:
          serviceAccountName: default
          automountServiceAccountToken: false
          containers:
          - name: backup
            image: registry.example.com/shop/backup:1.2.0
            volumeMounts: [{name: data, mountPath: "/data", readOnly: true}]
          restartPolicy: Never
          volumes: [{name: data, persistentVolumeClaim: {claimName: data-postgres-1}}]
status: {lastScheduleTime: "2026-12-18T02:00:00Z", lastSuccessfulTime: "2026-12-18T02:06:48Z"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: backup-29959320
  namespace: shop
  uid: 17f5e837-d708-40fe-919a-72d174c9df6a
  creationTimestamp: "2026-12-18T02:00:00Z"
  labels:
    batch.kubernetes.io/controller-uid: 17f5e837-d708-40fe-919a-72d174c9df6a
    batch.kubernetes.io/job-name: backup-29959320
  ownerReferences:
  - apiVersion: batch/v1
    kind: CronJob
    name: backup
    uid: cc011cdd-9474-431b-bf26-144b98289fcd
    controller: true
    blockOwnerDeletion: true
spec:
  completions: 1
  parallelism: 1
  selector: {matchLabels: {batch.kubernetes.io/controller-uid: 17f5e837-d708-40fe-919a-72d174c9df6a}}
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 17f5e837-d708-40fe-919a-72d174c9df6a
        batch.kubernetes.io/job-name: backup-29959320
    spec:
      serviceAccountName: default
      automountServiceAccountToken: false
      containers:
      - name: backup
        image: registry.example.com/shop/backup:1.2.0
        volumeMounts: [{name: data, mountPath: "/data", readOnly: true}]
      restartPolicy: Never
      volumes: [{name: data, persistentVolumeClaim: {claimName: data-postgres-1}}]
status:
  startTime: "2026-12-18T02:00:00Z"
  completionTime: "2026-12-18T02:06:48Z"
  succeeded: 1
  conditions:
  - {type: SuccessCriteriaMet, status: "True", reason: CompletionsReached}
  - {type: Complete, status: "True", reason: CompletionsReached}
---
apiVersion: v1
kind: Pod
metadata:
  name: backup-29959320-t6bgx
  namespace: shop
  uid: b2715945-795e-4229-851a-bd81f1d69ed6
  creationTimestamp: "2026-12-18T02:00:00Z"
  labels:
    batch.kubernetes.io/controller-uid: 17f5e837-d708-40fe-919a-72d174c9df6a
    batch.kubernetes.io/job-name: backup-29959320
  ownerReferences:
  - apiVersion: batch/v1
    kind: Job
    name: backup-29959320
    uid: 17f5e837-d708-40fe-919a-72d174c9df6a
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-b
  serviceAccountName: default
  automountServiceAccountToken: false
  containers:
  - name: backup
    image: registry.example.com/shop/backup:1.2.0
    volumeMounts: [{name: data, mountPath: "/data", readOnly: true}]
  restartPolicy: Never
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-postgres-1}}]
status:
  phase: Succeeded
  podIP: 10.244.2.14
  conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "False", reason: PodCompleted}]
  containerStatuses:
  - {name: backup, ready: false, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed}}}
---
# Another team's Deployment, which lives in the shop's Namespace and reads its database.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reports
  namespace: shop
  uid: bb2d420f-0f88-480b-90a3-d6b2aa05e11a
  creationTimestamp: "2026-08-04T13:27:50Z"
  labels: {app: reports}
  annotations:
    deployment.kubernetes.io/revision: "1"
    argocd.argoproj.io/tracking-id: reports:apps/Deployment:shop/reports
  generation: 1
spec:
  replicas: 1
  selector: {matchLabels: {app: reports}}
  template:
    metadata: {labels: {app: reports}}
    spec:
      serviceAccountName: default
      automountServiceAccountToken: false
      containers:
      - name: reports
        image: registry.example.com/reports:0.9.3
        env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status:
  observedGeneration: 1
  replicas: 1
  readyReplicas: 1
  availableReplicas: 1
  updatedReplicas: 1
  conditions:
  - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
  - {type: Available, status: "True", reason: MinimumReplicasAvailable}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: reports-84c5d9f6b7
  namespace: shop
  uid: 93f448b3-a5aa-4c81-8f42-6dcbb394fb36
  creationTimestamp: "2026-08-04T13:27:50Z"
  labels: {app: reports, pod-template-hash: "84c5d9f6b7"}
  annotations:
    deployment.kubernetes.io/revision: "1"
    argocd.argoproj.io/tracking-id: reports:apps/Deployment:shop/reports
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: reports
    uid: bb2d420f-0f88-480b-90a3-d6b2aa05e11a
    controller: true
    blockOwnerDeletion: true
  generation: 1
spec:
  replicas: 1
  selector: {matchLabels: {app: reports, pod-template-hash: "84c5d9f6b7"}}
  template:
    metadata: {labels: {app: reports, pod-template-hash: "84c5d9f6b7"}}
    spec:
      serviceAccountName: default
      automountServiceAccountToken: false
      containers:
      - name: reports
        image: registry.example.com/reports:0.9.3
        env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: reports-84c5d9f6b7-j2lwc
  namespace: shop
  uid: 72158370-d269-49a5-ae65-8f33fe3b890b
  creationTimestamp: "2026-08-04T13:27:50Z"
  labels: {app: reports, pod-template-hash: "84c5d9f6b7"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: reports-84c5d9f6b7
    uid: 93f448b3-a5aa-4c81-8f42-6dcbb394fb36
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-a
  serviceAccountName: default
  automountServiceAccountToken: false
  containers:
  - name: reports
    image: registry.example.com/reports:0.9.3
    env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
status:
  phase: Running
  podIP: 10.244.1.13
  conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "True"}]
  containerStatuses:
  - {name: reports, ready: true, restartCount: 0, state: {running: {startedAt: "2026-08-04T13:27:50Z"}}}
---
# An admission webhook for the whole cluster, served from the shop's Namespace. No tool manages it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: image-policy
  namespace: shop
  uid: e3151288-62c3-4a4f-b774-eb5248db40af
  creationTimestamp: "2026-06-22T16:45:09Z"
  labels: {app: image-policy}
  annotations: {deployment.kubernetes.io/revision: "1"}
  generation: 1
spec:
  replicas: 1
  selector: {matchLabels: {app: image-policy}}
  template:
    metadata: {labels: {app: image-policy}}
    spec:
      serviceAccountName: default
      automountServiceAccountToken: false
      containers: [{name: webhook, image: registry.example.com/image-policy:1.1.0}]
status:
  observedGeneration: 1
  replicas: 1
  readyReplicas: 1
  availableReplicas: 1
  updatedReplicas: 1
  conditions:
  - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
  - {type: Available, status: "True", reason: MinimumReplicasAvailable}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: image-policy-6b4f9c8d75
  namespace: shop
  uid: f0ce5835-05c6-4f07-98d5-563dab2cd31e
  creationTimestamp: "2026-06-22T16:45:09Z"
  labels: {app: image-policy, pod-template-hash: "6b4f9c8d75"}
  annotations: {deployment.kubernetes.io/revision: "1"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: image-policy
    uid: e3151288-62c3-4a4f-b774-eb5248db40af
    controller: true
    blockOwnerDeletion: true
  generation: 1
spec:
  replicas: 1
  selector: {matchLabels: {app: image-policy, pod-template-hash: "6b4f9c8d75"}}
  template:
    metadata: {labels: {app: image-policy, pod-template-hash: "6b4f9c8d75"}}
    spec:
      serviceAccountName: default
      automountServiceAccountToken: false
      containers: [{name: webhook, image: registry.example.com/image-policy:1.1.0}]
status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: image-policy-6b4f9c8d75-r9sdk
  namespace: shop
  uid: 9c653938-2b05-47e6-9aff-b2297631a992
  creationTimestamp: "2026-06-22T16:45:09Z"
  labels: {app: image-policy, pod-template-hash: "6b4f9c8d75"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: image-policy-6b4f9c8d75
    uid: f0ce5835-05c6-4f07-98d5-563dab2cd31e
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-a
  serviceAccountName: default
  automountServiceAccountToken: false
  containers: [{name: webhook, image: registry.example.com/image-policy:1.1.0}]
status:
  phase: Running
  podIP: 10.244.1.14
  conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "True"}]
  containerStatuses:
  - {name: webhook, ready: true, restartCount: 0, state: {running: {startedAt: "2026-06-22T16:45:09Z"}}}
---
apiVersion: v1
kind: Service
metadata:
  name: image-policy
  namespace: shop
  uid: 37dc76fb-0f17-4300-be62-aa0a1df9fd78
  creationTimestamp: "2026-06-22T16:45:09Z"
  labels: {app: image-policy}
spec:
  type: ClusterIP
  clusterIP: 10.96.88.203
  selector: {app: image-policy}
  ports: [{name: https, port: 443, targetPort: 8443}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: image-policy-z8f5m
  namespace: shop
  uid: bd0561e6-211c-40cf-8995-2399c4aaeac1
  creationTimestamp: "2026-06-22T16:45:09Z"
  labels:
    app: image-policy
    kubernetes.io/service-name: image-policy
    endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io
  ownerReferences:
  - apiVersion: v1
    kind: Service
    name: image-policy
    uid: 37dc76fb-0f17-4300-be62-aa0a1df9fd78
    controller: true
    blockOwnerDeletion: true
addressType: IPv4
ports: [{name: https, port: 8443}]
endpoints:
- addresses: [10.244.1.14]
  conditions: {ready: true}
  targetRef:
    kind: Pod
    namespace: shop
    name: image-policy-6b4f9c8d75-r9sdk
    uid: 9c653938-2b05-47e6-9aff-b2297631a992
---
apiVersion: v1
kind: Endpoints
metadata:
  name: image-policy
  namespace: shop
  uid: eab477d2-6415-479c-a5dc-9f503f63af83
  creationTimestamp: "2026-06-22T16:45:09Z"
  labels: {app: image-policy, endpoints.kubernetes.io/managed-by: endpoint-controller}
subsets:
- ports: [{name: https, port: 8443}]
  addresses:
  - ip: 10.244.1.14
    targetRef:
      kind: Pod
      namespace: shop
      name: image-policy-6b4f9c8d75-r9sdk
      uid: 9c653938-2b05-47e6-9aff-b2297631a992
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: image-policy, uid: 2a96fb1a-14a0-49e7-bf1b-103cdf1582b0, creationTimestamp: "2026-06-22T16:45:09Z"}
webhooks:
- name: images.policy.example.com
  failurePolicy: Fail
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {service: {namespace: shop, name: image-policy, path: "/validate", port: 443}}
  rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}]
---
# Argo CD.
apiVersion: v1
kind: Namespace
metadata:
  name: argocd
  uid: 4720771f-8ca8-4811-a6d2-287672fdf202
  creationTimestamp: "2026-02-09T09:30:05Z"
  labels: {kubernetes.io/metadata.name: argocd}
spec: {finalizers: [kubernetes]}
status: {phase: Active}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  namespace: argocd
  uid: 6e36aab0-d1bc-42d9-a30d-977ee2257159
  creationTimestamp: "2026-02-09T09:30:05Z"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-root-ca.crt
  namespace: argocd
  uid: b4d66a3a-4746-4a4d-8cdb-305fdd2e1609
  creationTimestamp: "2026-02-09T09:30:05Z"
data: {ca.crt: not-a-real-certificate}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
  uid: aec6f024-5bd8-4d40-bc89-1b4a6a50df4d
  creationTimestamp: "2026-02-09T09:30:05Z"
  labels: {app.kubernetes.io/part-of: argocd}
data: {application.resourceTrackingMethod: annotation}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: default
  namespace: argocd
  uid: 3b1287ff-f52d-4f5d-a164-99c9e25a7605
  creationTimestamp: "2026-02-09T09:30:05Z"
spec:
  sourceRepos: ["*"]
  destinations: [{server: "*", namespace: "*"}]
  clusterResourceWhitelist: [{group: "*", kind: "*"}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
  uid: 7c26847f-0316-409e-bbbb-e9eaa8948c89
  creationTimestamp: "2026-03-16T10:04:12Z"
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source: {repoURL: https://git.example.com/shop/deploy.git, path: production, targetRevision: main}
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  syncPolicy: {automated: {prune: true, selfHeal: true}, syncOptions: [ServerSideApply=true]}
status:
  controllerNamespace: argocd
  reconciledAt: "2026-12-18T09:28:14Z"
  health: {status: Progressing}
  sync: {status: Synced, revision: "3b61867626bb7dbd2d1c9af0153e7c2a26a2c0bd"}
  resources:
  - {version: v1, kind: ConfigMap, namespace: shop, name: web-config, status: Synced}
  - {version: v1, kind: Namespace, name: shop, status: Synced}
  - {version: v1, kind: Secret, namespace: shop, name: db-credentials, status: Synced}
  - {version: v1, kind: Service, namespace: shop, name: postgres, status: Synced}
  - {version: v1, kind: Service, namespace: shop, name: web, status: Synced}
  - {version: v1, kind: ServiceAccount, namespace: shop, name: web, status: Synced}
  - {group: apps, version: v1, kind: Deployment, namespace: shop, name: web, status: Synced}
  - {group: apps, version: v1, kind: StatefulSet, namespace: shop, name: postgres, status: Synced}
  - {group: autoscaling, version: v2, kind: HorizontalPodAutoscaler, namespace: shop, name: web, status: Synced}
  - {group: batch, version: v1, kind: CronJob, namespace: shop, name: backup, status: Synced}
  - {group: cert-manager.io, version: v1, kind: Certificate, namespace: shop, name: web-tls, status: Synced}
  - {group: networking.k8s.io, version: v1, kind: Ingress, namespace: shop, name: web, status: Synced}
  - {group: storage.example.com, version: v1, kind: Bucket, namespace: shop, name: uploads, status: Synced}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: reports
  namespace: argocd
  uid: 88daf401-6b40-43ef-a54b-0c4e010c4759
  creationTimestamp: "2026-08-04T13:27:44Z"
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source: {repoURL: https://git.example.com/reports/deploy.git, path: production, targetRevision: main}
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  syncPolicy: {automated: {prune: true, selfHeal: true}}
status:
  controllerNamespace: argocd
  reconciledAt: "2026-12-18T09:28:14Z"
  health: {status: Healthy}
  sync: {status: Synced, revision: "482c9cbc43435cc52eae05cf96d0cc5fd4c28c2e"}
  resources: [{group: apps, version: v1, kind: Deployment, namespace: shop, name: reports, status: Synced}]
---
# A status page, installed with Helm.
apiVersion: v1
kind: Namespace
metadata:
  name: status
  uid: 94b98e97-ffe5-4b93-8f79-ae4a2598e8e3
  creationTimestamp: "2026-10-12T08:15:32Z"
  labels: {kubernetes.io/metadata.name: status}
spec: {finalizers: [kubernetes]}
status: {phase: Active}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  namespace: status
  uid: 8db37954-b7f6-4275-833e-fbc7f923a57d
  creationTimestamp: "2026-10-12T08:15:32Z"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-root-ca.crt
  namespace: status
  uid: 803f12cc-01f2-4fa0-9128-668c1ac455ce
  creationTimestamp: "2026-10-12T08:15:32Z"
data: {ca.crt: not-a-real-certificate}
---
# Helm's record of the release. Its manifest lists the next three objects, and asks to keep the Secret.
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.status.v1
  namespace: status
  uid: 4d5fe044-a0ea-4ab1-a214-fc0b60a237be
  creationTimestamp: "2026-10-12T08:15:32Z"
  labels: {owner: helm, name: status, version: "1", status: deployed}
type: helm.sh/release.v1
data:
  release: SDRzSUFBQUFBQUFDQTQyUnpXckRNQkNFWDBWc3IvN0JwU2RkMjJ0UGdaNTBXZXkxTFd5dGhGWUpHT04zcisyUU5JRmljcE0wc3pNZnF4a1lIWUVHU1pqT0F0bCtsNEQxMCtPRm9salBvS3NNTExjZTlId1ROVFFVUmo5UkEwc0dkWTh4YmFxamhBMG0zTTVQRlhuQWpoNGpvU28raW5kWTFtbUhiRnVTTlFEeVBEZjhwazcrSEd2UzZtRzJUT1RDaUlta0ZLb2pwV0pDTnhyR1lIK3VtVnBkS3NPRDVVYXIwMjR4Zk9QUmhwWGFnTzZaWWp1MjNPVURUWnVHekg0VjFoalJhdTVwZElYMFpTVFpTZkxnUjF0UFdnMUVZVEg4RW1idHViV2R3M0JJK3JtN3ZqRWN3ZlpXa28vVGk4WFhuM0hFLyswSVE1RHlyLzdyN2ozb053ekxMd3dkeThBekFnQUE=
---
apiVersion: v1
kind: Secret
metadata:
  name: status-signing-key
  namespace: status
  uid: c21082a6-c6df-4d61-ac7e-dc349ea5a205
  creationTimestamp: "2026-10-12T08:15:32Z"
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations:
    helm.sh/resource-policy: keep
    meta.helm.sh/release-name: status
    meta.helm.sh/release-namespace: status
type: Opaque
data: {key: ZHVtbXk=}
---
# Somebody added the resource policy by hand, where `helm uninstall` does not look for it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: status-history
  namespace: status
  uid: 50506ceb-30c0-4857-9a86-10bec1c11fac
  creationTimestamp: "2026-10-12T08:15:32Z"
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations:
    helm.sh/resource-policy: keep
    meta.helm.sh/release-name: status
    meta.helm.sh/release-namespace: status
data: {incidents: none}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: status
  namespace: status
  uid: d3786c0f-6e0f-4a73-b9b9-6de4033ea2d7
  creationTimestamp: "2026-10-12T08:15:32Z"
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations:
    deployment.kubernetes.io/revision: "1"
    meta.helm.sh/release-name: status
    meta.helm.sh/release-namespace: status
  generation: 1
spec:
  replicas: 1
  selector: {matchLabels: {app: status}}
  template:
    metadata: {labels: {app: status}}
    spec:
      automountServiceAccountToken: false
      containers: [{name: status, image: registry.example.com/status:1.4.2}]
status:
  observedGeneration: 1
  replicas: 1
  readyReplicas: 1
  availableReplicas: 1
  updatedReplicas: 1
  conditions:
  - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
  - {type: Available, status: "True", reason: MinimumReplicasAvailable}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: status-6d5b7c9f84
  namespace: status
  uid: 2968502d-d882-4be7-a4b4-9cd1294d7120
  creationTimestamp: "2026-10-12T08:15:32Z"
  labels: {app: status, pod-template-hash: "6d5b7c9f84"}
  annotations:
    deployment.kubernetes.io/revision: "1"
    meta.helm.sh/release-name: status
    meta.helm.sh/release-namespace: status
  ownerReferences:
  - apiVersion: apps/v1
    kind: Deployment
    name: status
    uid: d3786c0f-6e0f-4a73-b9b9-6de4033ea2d7
    controller: true
    blockOwnerDeletion: true
  generation: 1
spec:
  replicas: 1
  selector: {matchLabels: {app: status, pod-template-hash: "6d5b7c9f84"}}
  template:
    metadata: {labels: {app: status, pod-template-hash: "6d5b7c9f84"}}
    spec:
      automountServiceAccountToken: false
      containers: [{name: status, image: registry.example.com/status:1.4.2}]
status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: status-6d5b7c9f84-k7d2w
  namespace: status
  uid: 041bc354-52ae-455b-9c4d-fbf60a330e42
  creationTimestamp: "2026-10-12T08:15:32Z"
  labels: {app: status, pod-template-hash: "6d5b7c9f84"}
  ownerReferences:
  - apiVersion: apps/v1
    kind: ReplicaSet
    name: status-6d5b7c9f84
    uid: 2968502d-d882-4be7-a4b4-9cd1294d7120
    controller: true
    blockOwnerDeletion: true
spec:
  nodeName: node-a
  serviceAccountName: default
  automountServiceAccountToken: false
  containers: [{name: status, image: registry.example.com/status:1.4.2}]
status:
  phase: Running
  podIP: 10.244.1.31
  conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "True"}]
  containerStatuses:
  - {name: status, ready: true, restartCount: 0, state: {running: {startedAt: "2026-10-12T08:15:32Z"}}}
---
# A Namespace that cannot finish terminating: its Bucket's finalizer is never released.
apiVersion: v1
kind: Namespace
metadata:
  name: staging
  uid: 519088f5-90fb-4d11-9c1c-aaf75e8766ed
  creationTimestamp: "2026-05-11T11:02:33Z"
  labels: {kubernetes.io/metadata.name: staging}
  deletionTimestamp: "2026-12-09T17:52:08Z"
spec: {finalizers: [kubernetes]}
status:
  phase: Terminating
  conditions:
  - type: NamespaceDeletionDiscoveryFailure
    status: "False"
    reason: ResourcesDiscovered
    lastTransitionTime: "2026-12-09T17:52:14Z"
  - type: NamespaceDeletionGroupVersionParsingFailure
    status: "False"
    reason: ParsedGroupVersions
    lastTransitionTime: "2026-12-09T17:52:14Z"
  - type: NamespaceDeletionContentFailure
    status: "False"
    reason: ContentDeleted
    lastTransitionTime: "2026-12-09T17:52:14Z"
  - type: NamespaceContentRemaining
    status: "True"
    reason: SomeResourcesRemain
    message: "Some resources are remaining: buckets.storage.example.com has 1 resource instances"
    lastTransitionTime: "2026-12-09T17:52:14Z"
  - type: NamespaceFinalizersRemaining
    status: "True"
    reason: SomeFinalizersRemain
    message: "Some content in the namespace has finalizers remaining: storage.example.com/empty-bucket in 1 resource instances"
    lastTransitionTime: "2026-12-09T17:52:14Z"
---
apiVersion: storage.example.com/v1
kind: Bucket
metadata:
  name: uploads
  namespace: staging
  uid: dbf4a8b2-b0c4-412d-a020-3626f3fe39c0
  creationTimestamp: "2026-05-11T11:02:33Z"
  deletionTimestamp: "2026-12-09T17:52:14Z"
  deletionGracePeriodSeconds: 0
  finalizers: [storage.example.com/empty-bucket]
  managedFields:
  - manager: bucket-operator
    operation: Update
    apiVersion: storage.example.com/v1
    time: "2026-05-11T11:02:33Z"
    fieldsType: FieldsV1
    fieldsV1: {f:metadata: {f:finalizers: {.: {}, 'v:"storage.example.com/empty-bucket"': {}}}}
spec: {endpoint: https://objects.staging.example.com}
status:
  conditions: [{type: Ready, status: "False", reason: DeleteFailed, message: "cannot empty the bucket: access denied"}]
---
# The cluster itself.
apiVersion: v1
kind: Namespace
metadata:
  name: default
  uid: a7abe1c2-9e1a-4ef4-b341-e07a83f73f16
  creationTimestamp: "2026-02-09T08:12:40Z"
  labels: {kubernetes.io/metadata.name: default}
spec: {finalizers: [kubernetes]}
status: {phase: Active}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  namespace: default
  uid: 74e69a5d-0dd2-4a65-bd62-8881ad1b72db
  creationTimestamp: "2026-02-09T08:12:40Z"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-root-ca.crt
  namespace: default
  uid: f3aed0b6-c7ac-4491-9ef8-8334e647cb8f
  creationTimestamp: "2026-02-09T08:12:40Z"
data: {ca.crt: not-a-real-certificate}
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-system
  uid: 8f2c6ec8-cc41-49a3-ae3a-2b7fdfe01893
  creationTimestamp: "2026-02-09T08:12:40Z"
  labels: {kubernetes.io/metadata.name: kube-system}
spec: {finalizers: [kubernetes]}
status: {phase: Active}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  namespace: kube-system
  uid: 64e50cad-6623-4a04-a5e7-e4236472f1a3
  creationTimestamp: "2026-02-09T08:12:40Z"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-root-ca.crt
  namespace: kube-system
  uid: 66836886-a260-4d0b-bb45-145c1a81682c
  creationTimestamp: "2026-02-09T08:12:40Z"
data: {ca.crt: not-a-real-certificate}
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-node-lease
  uid: fc132d0d-113d-417d-b0cb-c97d0fef7928
  creationTimestamp: "2026-02-09T08:12:40Z"
  labels: {kubernetes.io/metadata.name: kube-node-lease}
spec: {finalizers: [kubernetes]}
status: {phase: Active}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  namespace: kube-node-lease
  uid: 1c2442f9-298c-43a5-b0cc-ec313571810a
  creationTimestamp: "2026-02-09T08:12:40Z"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-root-ca.crt
  namespace: kube-node-lease
  uid: 1a358ca0-0d75-485d-99c9-4309570dc195
  creationTimestamp: "2026-02-09T08:12:40Z"
data: {ca.crt: not-a-real-certificate}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  uid: 895fd7b3-26b9-4c7f-9118-bb16000f49c8
  creationTimestamp: "2026-02-09T08:12:40Z"
  labels: {kubernetes.io/hostname: node-a, kubernetes.io/os: linux}
spec: {podCIDR: 10.244.1.0/24}
status:
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  nodeInfo: {kubeletVersion: v1.34.3}
  conditions: [{type: Ready, status: "True", reason: KubeletReady}]
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: node-a
  namespace: kube-node-lease
  uid: 9d1de2a0-5d15-4a2f-b2ee-4e4519f9919c
  creationTimestamp: "2026-02-09T08:12:40Z"
  ownerReferences: [{apiVersion: v1, kind: Node, name: node-a, uid: 895fd7b3-26b9-4c7f-9118-bb16000f49c8}]
spec: {holderIdentity: node-a, leaseDurationSeconds: 40}
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  uid: 353c631c-dfd4-4f37-9200-339d068739fa
  creationTimestamp: "2026-02-09T08:12:40Z"
  labels: {kubernetes.io/hostname: node-b, kubernetes.io/os: linux}
spec: {podCIDR: 10.244.2.0/24}
status:
  capacity: {cpu: "8", memory: 32Gi, pods: "110"}
  nodeInfo: {kubeletVersion: v1.34.3}
  conditions: [{type: Ready, status: "True", reason: KubeletReady}]
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: node-b
  namespace: kube-node-lease
  uid: a268aa87-2607-479d-a050-914a9d33a01c
  creationTimestamp: "2026-02-09T08:12:40Z"
  ownerReferences: [{apiVersion: v1, kind: Node, name: node-b, uid: 353c631c-dfd4-4f37-9200-339d068739fa}]
spec: {holderIdentity: node-b, leaseDurationSeconds: 40}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: ssd, uid: 9a2ef80f-58ee-4571-b499-8d7c4093f6de, creationTimestamp: "2026-02-09T09:30:05Z"}
provisioner: disk.csi.example.com
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: disk.csi.example.com
  uid: 1d87cec3-1f72-46ab-b961-fd925d39d0a8
  creationTimestamp: "2026-02-09T09:30:05Z"
spec: {attachRequired: false}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: public, uid: fa529ba3-fe3b-4ada-bcf2-0724d953ee26, creationTimestamp: "2026-02-09T09:30:05Z"}
spec: {controller: example.com/ingress-controller}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: self-signed, uid: 4fd58dbe-7bdc-468b-bafb-2c68774b15d7, creationTimestamp: "2026-02-09T09:30:05Z"}
spec: {selfSigned: {}}
status: {conditions: [{type: Ready, status: "True", reason: IsReady}]}
---
# Custom kinds, with their schemas left open.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.argoproj.io
  uid: bfeaa155-1a28-47b3-a4e4-e25a15fc899e
  creationTimestamp: "2026-02-09T09:29:51Z"
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: Application, plural: applications, singular: application, shortNames: [app, apps]}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
status:
  storedVersions: [v1alpha1]
  conditions:
  - {type: NamesAccepted, status: "True", reason: NoConflicts}
  - {type: Established, status: "True", reason: InitialNamesAccepted}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: appprojects.argoproj.io
  uid: 7a86f7a2-43c7-4b9a-bd87-a86557b6fb7e
  creationTimestamp: "2026-02-09T09:29:51Z"
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: AppProject, plural: appprojects, singular: appproject, shortNames: [appproj, appprojs]}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
status:
  storedVersions: [v1alpha1]
  conditions:
  - {type: NamesAccepted, status: "True", reason: NoConflicts}
  - {type: Established, status: "True", reason: InitialNamesAccepted}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: certificates.cert-manager.io
  uid: 842e7fc2-2954-4a6e-b12a-a1f6d42fddbb
  creationTimestamp: "2026-02-09T09:29:51Z"
spec:
  group: cert-manager.io
  scope: Namespaced
  names: {kind: Certificate, plural: certificates, singular: certificate, shortNames: [cert, certs]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
status:
  storedVersions: [v1]
  conditions:
  - {type: NamesAccepted, status: "True", reason: NoConflicts}
  - {type: Established, status: "True", reason: InitialNamesAccepted}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterissuers.cert-manager.io
  uid: f3b7a50d-f373-4a53-b488-f87605e999f3
  creationTimestamp: "2026-02-09T09:29:51Z"
spec:
  group: cert-manager.io
  scope: Cluster
  names: {kind: ClusterIssuer, plural: clusterissuers, singular: clusterissuer}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
status:
  storedVersions: [v1]
  conditions:
  - {type: NamesAccepted, status: "True", reason: NoConflicts}
  - {type: Established, status: "True", reason: InitialNamesAccepted}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: buckets.storage.example.com
  uid: b0a844e5-2587-4e6b-9c9b-cf35873be078
  creationTimestamp: "2026-02-09T09:29:51Z"
spec:
  group: storage.example.com
  scope: Namespaced
  names: {kind: Bucket, plural: buckets, singular: bucket}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
status:
  storedVersions: [v1]
  conditions:
  - {type: NamesAccepted, status: "True", reason: NoConflicts}
  - {type: Established, status: "True", reason: InitialNamesAccepted}
