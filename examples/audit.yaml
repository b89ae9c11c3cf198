# A few invented objects with something wrong with each:
#
#   kin audit --from examples/audit.yaml --complete
---
apiVersion: v1
kind: Secret
metadata:
  name: db-credentials
  namespace: staging
  uid: 0d6f3c52-6f0e-4c0b-9d55-3d6a1c7e8f01
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: db, uid: 5b1e9a70-2c43-4f6d-8a17-e0c94b2d7a02}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: production, uid: 5b1e9a70-2c43-4f6d-8a17-e0c94b2d7a02}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  namespace: staging
  uid: 9c27d4e1-b805-4a39-b6f2-71e58a0c3d03
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: >
      {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"api"},"spec":{"replicas":2,
      "template":{"spec":{"containers":[{"name":"api","image":"api:1.4","envFrom":[{"configMapRef":{"name":"api"}}]}]}}}}
  managedFields:
  - manager: kubectl-client-side-apply
    operation: Update
    time: "2026-11-02T09:12:44Z"
    fieldsV1:
      f:metadata: {f:annotations: {f:kubectl.kubernetes.io/last-applied-configuration: {}}}
      f:spec: {f:template: {f:spec: {f:containers: {'k:{"name":"api"}': {.: {}, f:name: {}, f:envFrom: {}}}}}}
  - manager: kubectl-set
    operation: Update
    time: "2026-11-20T23:51:09Z"
    fieldsV1: {f:spec: {f:template: {f:spec: {f:containers: {'k:{"name":"api"}': {f:image: {}}}}}}}
  - manager: kube-controller-manager
    operation: Update
    subresource: scale
    fieldsV1: {f:spec: {f:replicas: {}}}
spec:
  replicas: 5
  template:
    spec:
      containers:
      - {name: api, image: "api:1.4-hotfix", envFrom: [{configMapRef: {name: api}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: api, namespace: staging, uid: e4a80b16-7d92-45c8-a3e0-2f6b9d1c5e04}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
  maxReplicas: 10
