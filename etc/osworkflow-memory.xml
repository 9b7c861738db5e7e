<?xml version="1.0" encoding="UTF-8"?>
<!-- Instances live in memory, and are gone when the process ends. -->
<osworkflow>
  <persistence class="memory"/>
  <factory class="xml">
    <property key="resource" value="workflows.xml"/>
    <property key="reload" value="true"/>
  </factory>
</osworkflow>
