<?xml version="1.0" encoding="UTF-8"?>
<!-- jPDL 3: a task, a timer and a sub-process side by side. -->
<process-definition name="claim">
  <start-state name="start"><transition to="split"/></start-state>
  <fork name="split">
    <transition name="a" to="assess"/>
    <transition name="b" to="wait"/>
    <transition name="c" to="audit"/>
  </fork>
  <task-node name="assess">
    <task name="assess"><assignment pooled-actors="staff"/></task>
    <transition to="join"/>
  </task-node>
  <state name="wait">
    <timer duedate="36500 days" transition="over"/>
    <transition name="over" to="join"/>
  </state>
  <process-state name="audit">
    <sub-process name="audit"/>
    <variable name="verdict" access="write"/>
    <transition to="join"/>
  </process-state>
  <join name="join"><transition to="paid"/></join>
  <end-state name="paid"/>
</process-definition>
