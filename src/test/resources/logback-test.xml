<configuration>
  <!-- Many tests cause failures on purpose. Pass -Dtest.log=INFO to see what a node says. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>${test.log:-OFF}</level>
    </filter>
  </appender>
  <logger name="org.apache.ratis" level="${test.cluster.log:-ERROR}"/>
  <logger name="com.hazelcast" level="${test.cluster.log:-ERROR}"/>
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
