apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: {app: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      containers:
      - name: web
        image: registry.example.com/shop/web:2.5.0
        envFrom: [{configMapRef: {name: web-config}}]
        env: [{name: PGPASSWORD, valueFrom: {secretKeyRef: {name: db-credentials, key: password}}}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-flags
  namespace: shop
data: {newCheckout: "true"}
