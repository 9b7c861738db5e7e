<?xml version="1.0" encoding="UTF-8"?>
<!-- Instances live in memory, and are gone when the process ends. -->
<osworkflow>
  <persistence class="memory"/>
  <!-- What is deployed or uploaded comes first, so it replaces a file of the same workflow. -->
  <factory class="database"/>
  <factory class="xml">
    <property key="resource" value="workflows.xml"/>
    <property key="reload" value="true"/>
  </factory>
</osworkflow>
