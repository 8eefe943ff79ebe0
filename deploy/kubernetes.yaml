# Three nodes with access control, each with a replica of every broker. docs/deploy.md says how to start them.
---
# Gives each pod its name, by which the other nodes and the clients reach it.
apiVersion: v1
kind: Service
metadata:
  name: sluice-nodes
spec:
  clusterIP: None
  # No node is ready until the others reach it, and one that is stopping still forwards its clients' requests.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: sluice
  ports:
    - {name: namesrv, port: 9876}
    - {name: broker, port: 10911}
    - {name: metrics, port: 9464}
---
apiVersion: v1
kind: Service
metadata:
  name: sluice
spec:
  selector:
    app.kubernetes.io/name: sluice
  # A session of the console is on one node.
  sessionAffinity: ClientIP
  ports:
    - {name: namesrv, port: 9876}
    - {name: http, port: 8080}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sluice
spec:
  serviceName: sluice-nodes
  replicas: 3
  # One at a time, the first would wait for ever for a quorum.
  podManagementPolicy: Parallel
  # An update restarts one pod, and goes on when that has been ready for long enough to get its broker back.
  updateStrategy:
    type: RollingUpdate
  minReadySeconds: 10
  selector:
    matchLabels:
      app.kubernetes.io/name: sluice
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sluice
    spec:
      automountServiceAccountToken: false
      # Their SLUICE_* variables would be taken for misspelt settings.
      enableServiceLinks: false
      # A stopping node hands over, and forwards RocketMQ's requests for up to twice handoverGrace.
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: sluice
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: sluice
      containers:
        - name: sluice
          image: registry.example.com/sluice:0.1.0
          env:
            - name: POD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: DOMAIN
              value: $(NAMESPACE).svc.cluster.local
            - name: NODES
              value: sluice-nodes.$(DOMAIN)
            - name: SLUICE_BROKER_NAME
              value: $(POD)
            - name: SLUICE_BROKER_IP1
              value: $(POD).$(NODES)
            - name: SLUICE_CLUSTER_HOST
              value: $(POD).$(NODES)
            # Empty, and so not set, unless the pod has been given its machine's zone as a label.
            - name: SLUICE_ZONE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['topology.kubernetes.io/zone']
            - name: SLUICE_CLUSTER_MEMBERS
              value: sluice-0.$(NODES):5701,sluice-1.$(NODES):5701,sluice-2.$(NODES):5701
            - name: SLUICE_CLUSTER_SECRET_FILE
              value: /etc/sluice/cluster/secret
            - name: SLUICE_ACL_ENABLE
              value: "true"
            - name: SLUICE_ADMIN_ALLOWED_HOSTS
              value: sluice,sluice.$(NAMESPACE),sluice.$(NAMESPACE).svc,sluice.$(DOMAIN)
            - name: SLUICE_LOG_FORMAT
              value: json
            # A pod comes back at a new address, and Java would remember the old one for 30 s.
            - name: SLUICE_JAVA_OPTS
              value: -XX:MaxRAMPercentage=40 -Dsun.net.inetaddr.ttl=2 -Dsun.net.inetaddr.negative.ttl=1
          ports:
            - {name: namesrv, containerPort: 9876}
            - {name: broker, containerPort: 10911}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9464}
          # A node is live from its first second, also while it waits for a quorum or recovers its logs.
          startupProbe:
            httpGet: {path: /health/live, port: metrics}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /health/live, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          # Ready means that the other nodes reach it, and that its replicas are in sync.
          readinessProbe:
            httpGet: {path: /health/ready, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /var/lib/sluice}
            - {name: cluster, mountPath: /etc/sluice/cluster, readOnly: true}
            # Native libraries are unpacked here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: cluster
          secret:
            secretName: sluice-cluster
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            # For the logs of three brokers.
            storage: 150Gi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sluice
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: sluice
---
# The cluster's own ports are for its nodes alone: Hazelcast's has no authentication.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sluice
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: sluice
  ingress:
    - ports:
        - port: 9876
        # The ports of every replica that a node can hold, with their VIP channels.
        - {port: 10909, endPort: 10956}
        - port: 8080
        - port: 9464
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: sluice
      ports:
        - port: 5701
        - port: 5702
        - port: 5703
        - port: 5704
