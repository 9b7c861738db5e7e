<?xml version="1.0" encoding="UTF-8"?>
<!-- The sub-process. -->
<process name="audit" xmlns="http://jbpm.org/4.4/jpdl">
  <start><transition to="check"/></start>
  <task name="check" assignee="cy"><transition to="checked"/></task>
  <end name="checked"/>
</process>
