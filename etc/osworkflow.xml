<?xml version="1.0" encoding="UTF-8"?>
<!-- Instances live in an SQLite file, made on first use. Paths are relative to this file. -->
<osworkflow>
  <persistence class="sqlite">
    <property key="path" value="osflow.db"/>
  </persistence>
  <!-- What is deployed or uploaded comes first, so it replaces a file of the same workflow. -->
  <factory class="database"/>
  <factory class="xml">
    <property key="resource" value="workflows.xml"/>
    <property key="reload" value="true"/>
  </factory>
</osworkflow>
