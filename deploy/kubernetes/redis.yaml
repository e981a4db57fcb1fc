# Only a cache: one replica that saves nothing.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: roundkeeper-redis
spec:
  replicas: 1
  selector:
    matchLabels: {app: roundkeeper-redis}
  template:
    metadata:
      labels: {app: roundkeeper-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7-alpine
          args: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
          livenessProbe:
            tcpSocket: {port: redis}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 384Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: roundkeeper-redis
spec:
  selector: {app: roundkeeper-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
# Redis has no password, so only the service may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: roundkeeper-redis
spec:
  podSelector:
    matchLabels: {app: roundkeeper-redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: roundkeeper}
