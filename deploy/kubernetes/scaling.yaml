apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: roundkeeper
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: roundkeeper}
  minReplicas: 3
  # With 10 connections each and one more replica during an update, this fits Postgres's default of 100.
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 100}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: roundkeeper
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: roundkeeper}
