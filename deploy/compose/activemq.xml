<!-- What docs/stores/activemq.md and docs/backup.md ask of a broker, and no more. -->
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://activemq.apache.org/schema/core http://activemq.apache.org/schema/core/activemq-core.xsd">
  <broker xmlns="http://activemq.apache.org/schema/core" brokerName="tidings" dataDirectory="/opt/apache-activemq/data"
          advisorySupport="false" useJmx="false">
    <destinationPolicy>
      <policyMap>
        <policyEntries>
          <policyEntry queue="&gt;" maxBrowsePageSize="10000"/>
        </policyEntries>
      </policyMap>
    </destinationPolicy>
    <plugins>
      <statisticsBrokerPlugin/>
    </plugins>
    <transportConnectors>
      <transportConnector name="stomp" uri="stomp://0.0.0.0:61613?transport.tcpNoDelay=true"/>
    </transportConnectors>
  </broker>
</beans>
