<?xml version="1.0" encoding="UTF-8"?>
<!-- Instances live in PostgreSQL. Create the database and the user; the tables are made on first use. -->
<osworkflow>
  <persistence class="postgresql">
    <property key="host" value="127.0.0.1"/>
    <property key="port" value="5432"/>
    <property key="user" value="osflow"/>
    <property key="password" env="OSFLOW_DB_PASSWORD"/>
    <property key="database" value="osflow"/>
  </persistence>
  <!-- What is deployed or uploaded comes first, so it replaces a file of the same workflow. -->
  <factory class="database"/>
  <factory class="xml">
    <property key="resource" value="workflows.xml"/>
    <property key="reload" value="true"/>
  </factory>
</osworkflow>
