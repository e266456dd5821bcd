# Fan-out, indexing, renditions, notifications and mail. The memory limit leaves room for FFmpeg.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tidings-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/component: worker }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: worker }
      containers:
        - name: tidings
          image: tidings
          args:
            - serve
            - --roles=worker
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 6Gi }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tidings-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: tidings-worker }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } }
  behavior:
    scaleDown: # A video that is cut short starts again.
      policies: [{ type: Pods, value: 1, periodSeconds: 300 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tidings-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: worker }
