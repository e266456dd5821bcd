# What the pods of every role have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: each
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        # A mounted secret belongs to root and is read through its group. Tidings refuses a file like that.
        - name: secrets
          image: tidings
          command: [install, -m, "600", /mounted/secrets.json, /run/tidings/secrets.json]
          resources:
            requests: { cpu: 10m, memory: 16Mi }
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: mounted, mountPath: /mounted, readOnly: true }
            - { name: secrets, mountPath: /run/tidings }
      containers:
        - name: tidings
          env:
            - { name: TIDINGS_CONFIG, value: /etc/tidings/tidings.toml }
            - { name: TIDINGS_SECRETS_FILE, value: /run/tidings/secrets.json }
            - { name: TIDINGS_ADMIN_LISTEN, value: ":7481" }
            - { name: TIDINGS_LOG_FORMAT, value: json }
          envFrom:
            - secretRef: { name: tidings-passwords }
          ports:
            - { name: http, containerPort: 7480 }
            - { name: admin, containerPort: 7481 }
          # Not /readyz: every pod would report one store's outage, and nothing would be served.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop: # Until the services have stopped sending requests here.
              sleep: { seconds: 5 }
          securityContext: *confined
          volumeMounts:
            - { name: config, mountPath: /etc/tidings, readOnly: true }
            - { name: secrets, mountPath: /run/tidings, readOnly: true }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: config, configMap: { name: tidings } }
        - { name: mounted, secret: { secretName: tidings-secrets, defaultMode: 0440 } }
        - { name: secrets, emptyDir: { medium: Memory, sizeLimit: 1Mi } }
        - { name: scratch, emptyDir: { sizeLimit: 10Gi } }
