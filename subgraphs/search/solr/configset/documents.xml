<?xml version="1.0" encoding="UTF-8"?>
<!-- A change here or in solrconfig.xml needs a new version in the collection's name, and a reindex. -->
<schema name="tidings" version="1.6">
  <fieldType name="string" class="solr.StrField" stored="false"/>
  <fieldType name="long" class="solr.LongPointField" indexed="false" stored="false" docValues="true"/>
  <!-- The text is analysed already. This only splits it again, and keeps positions for phrases. -->
  <fieldType name="terms" class="solr.TextField" stored="false" omitNorms="true">
    <analyzer>
      <tokenizer name="whitespace"/>
    </analyzer>
  </fieldType>

  <uniqueKey>key</uniqueKey>
  <field name="key" type="string" stored="true" required="true"/>
  <field name="_version_" type="long"/>

  <field name="site" type="string" required="true"/>
  <field name="kind" type="string" required="true"/>
  <field name="id" type="string" docValues="true" required="true"/>
  <field name="version" type="string" indexed="false" stored="true" required="true"/>
  <field name="terms" type="terms"/>

  <!-- Posts -->
  <field name="author" type="string"/>
  <field name="tags" type="string" multiValued="true"/>

  <!-- Profiles -->
  <field name="handle" type="string" docValues="true"/>
</schema>
