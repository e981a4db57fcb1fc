apiVersion: apps/v1
kind: Deployment
metadata:
  name: roundkeeper
spec:
  # The autoscaler sets the number of replicas.
  selector:
    matchLabels: {app: roundkeeper}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: roundkeeper}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would add ROUNDKEEPER_ variables of its own, named after the Services.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: roundkeeper}
      containers:
        - name: roundkeeper
          image: roundkeeper
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - secretRef: {name: roundkeeper}
          env:
            # The Job migrates. Until it has, /readyz keeps new replicas out of service.
            - {name: ROUNDKEEPER_MIGRATE, value: "false"}
            - {name: ROUNDKEEPER_REDIS_URL, value: "redis://roundkeeper-redis"}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Time for the load balancer to stop sending requests.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            # An import is spooled here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: roundkeeper
spec:
  selector: {app: roundkeeper}
  ports:
    - {name: http, port: 80, targetPort: http}
