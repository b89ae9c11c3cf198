apiVersion: v1
kind: Service
metadata:
  name: {{ include "kin.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kin.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "kin.selector" . | nindent 4 }}
  ports:
    - name: {{ include "kin.scheme" . }}
      port: {{ include "kin.port" . }}
      targetPort: web
