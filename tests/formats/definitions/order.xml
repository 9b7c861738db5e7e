<?xml version="1.0" encoding="UTF-8"?>
<!-- OSWorkflow: two branches, and a timer that finishes one of them. -->
<workflow>
  <initial-actions>
    <action id="1" name="place">
      <pre-functions>
        <function type="beanshell">
          <arg name="script">propertySet.setText("note", transientVars.get("note"));</arg>
        </function>
      </pre-functions>
      <results>
        <unconditional-result old-status="Finished" status="Queued" step="1" owner="bo"/>
      </results>
    </action>
  </initial-actions>
  <steps>
    <step id="1" name="Review">
      <actions>
        <action id="2" name="accept">
          <results>
            <unconditional-result old-status="Finished" split="1"/>
          </results>
          <post-functions>
            <function type="class">
              <arg name="class.name">com.opensymphony.workflow.util.ScheduleJob</arg>
              <arg name="actionId">4</arg>
              <arg name="triggerName">payment</arg>
              <arg name="startOffset">3000000000000</arg>
            </function>
          </post-functions>
        </action>
      </actions>
    </step>
    <step id="2" name="Packing">
      <actions>
        <action id="3" name="pack">
          <results>
            <unconditional-result old-status="Finished" join="1"/>
          </results>
        </action>
      </actions>
    </step>
    <step id="3" name="Payment">
      <actions>
        <action id="4" name="charge">
          <results>
            <unconditional-result old-status="Finished" join="1"/>
          </results>
        </action>
      </actions>
    </step>
    <step id="4" name="Shipped"/>
  </steps>
  <splits>
    <split id="1">
      <unconditional-result old-status="Finished" status="Queued" step="2" owner="cy"/>
      <unconditional-result old-status="Finished" status="Queued" step="3"/>
    </split>
  </splits>
  <joins>
    <join id="1">
      <conditions type="AND">
        <condition type="beanshell">
          <arg name="script">"Finished".equals(jn.getStep(2).getStatus()) &amp;&amp; "Finished".equals(jn.getStep(3).getStatus())</arg>
        </condition>
      </conditions>
      <unconditional-result old-status="Finished" status="Finished" step="4"/>
    </join>
  </joins>
</workflow>
