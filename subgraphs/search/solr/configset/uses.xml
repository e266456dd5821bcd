<?xml version="1.0" encoding="UTF-8"?>
<!-- A change here or in solrconfig.xml needs a new version in the collection's name, and a reindex. -->
<schema name="tidings-uses" version="1.6">
  <fieldType name="string" class="solr.StrField" stored="false"/>
  <fieldType name="long" class="solr.LongPointField" indexed="false" stored="false" docValues="true"/>
  <fieldType name="boolean" class="solr.BoolField" stored="false"/>

  <uniqueKey>key</uniqueKey>
  <field name="key" type="string" stored="true" required="true"/>
  <field name="_version_" type="long"/>

  <field name="site" type="string" required="true"/>
  <field name="version" type="string" indexed="false" stored="true" required="true"/>
  <field name="author" type="string" docValues="true" required="true"/>
  <field name="recipient" type="string"/>
  <field name="post" type="string" indexed="false" docValues="true" required="true"/>
  <field name="subjects" type="string" docValues="true" multiValued="true"/>
  <field name="at" type="long" indexed="true" required="true"/>
  <field name="lasting" type="boolean" required="true"/>
</schema>
