# One sidecar beside each copy of an application, which calls it at http://127.0.0.1:7411.
# It needs Kubernetes 1.29 or later, the image of the Dockerfile, and a token:
#   kubectl create secret generic sidecar --from-literal=token="$(openssl rand -hex 32)"
# Add a plugin's secret to the same Secret, and grant it with --secret-file NAME=/secret/KEY before you build the image.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 2
  selector:
    matchLabels: { app: app }
  template:
    metadata:
      labels: { app: app }
    spec:
      # The application's own stop, and then a tool call's 30 s.
      terminationGracePeriodSeconds: 70
      securityContext:
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        # restartPolicy makes this a sidecar container: it starts before the application, and stops after it.
        - name: sidecar
          # Put your registry before the name, or load the image into the cluster. Give each build a new tag.
          image: sidecar:1.0.0
          imagePullPolicy: IfNotPresent
          restartPolicy: Always
          args: [serve, --token-file=/secret/token, --stateless-mcp, --no-watch]
          ports:
            - { name: sidecar, containerPort: 7411 }
          startupProbe:
            httpGet: { path: /api/ready, port: sidecar }
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /api/ready, port: sidecar }
          livenessProbe:
            httpGet: { path: /api/health, port: sidecar }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            # Each plugin's worker may take --memory-limit, which is 256 MB by default.
            limits: { memory: 1536Mi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: token, mountPath: /secret, readOnly: true }
            - { name: state, mountPath: /state }
            - { name: tmp, mountPath: /tmp }
      containers:
        - name: app
          image: your-application:1.0.0
          env:
            - name: SIDECAR_TOKEN
              valueFrom:
                secretKeyRef: { name: sidecar, key: token }
      volumes:
        - name: token
          secret: { secretName: sidecar, defaultMode: 0440 }
        # This ends with the pod. Use a persistent volume to keep plugins' storage, the audit log and bridge tokens.
        - name: state
          emptyDir: { sizeLimit: 512Mi }
        - name: tmp
          emptyDir: { sizeLimit: 256Mi }
