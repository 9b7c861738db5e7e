<?xml version="1.0" encoding="UTF-8"?>
<!-- jPDL 4: a task, a timer and a sub-process side by side. -->
<process name="hire" xmlns="http://jbpm.org/4.4/jpdl">
  <start><transition to="split"/></start>
  <fork name="split">
    <transition name="a" to="interview"/>
    <transition name="b" to="wait"/>
    <transition name="c" to="audit"/>
  </fork>
  <task name="interview" candidate-groups="staff"><transition to="join"/></task>
  <state name="wait">
    <transition name="over" to="join"><timer duedate="36500 days"/></transition>
  </state>
  <sub-process name="audit" sub-process-key="audit">
    <parameter-out var="verdict" subvar="verdict"/>
    <transition to="join"/>
  </sub-process>
  <join name="join"><transition to="hired"/></join>
  <end name="hired"/>
</process>
