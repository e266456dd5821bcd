<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>9.12</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>

  <updateHandler class="solr.DirectUpdateHandler2">
    <updateLog/>
    <autoCommit>
      <maxTime>15000</maxTime>
      <openSearcher>false</openSearcher>
    </autoCommit>
    <autoSoftCommit>
      <maxTime>${tidings.softCommitMillis:500}</maxTime>
    </autoSoftCommit>
  </updateHandler>

  <!-- No caches: each soft commit would empty them. -->
  <requestHandler name="/select" class="solr.SearchHandler"/>

  <updateRequestProcessorChain name="versioned" default="true">
    <processor class="solr.DocBasedVersionConstraintsProcessorFactory">
      <str name="versionField">version</str>
      <bool name="ignoreOldUpdates">true</bool>
    </processor>
    <processor class="solr.DistributedUpdateProcessorFactory"/>
    <processor class="solr.RunUpdateProcessorFactory"/>
  </updateRequestProcessorChain>
</config>
