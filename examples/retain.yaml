# For `kin impact --assume`: what if this volume were retained?
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-57ee05cd-e009-42c7-bebf-f20686734721
spec:
  persistentVolumeReclaimPolicy: Retain
