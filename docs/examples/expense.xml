<?xml version="1.0" encoding="UTF-8"?>
<!--
  An expense claim. A manager decides, and finance too if the amount is high. expense.c has its two handlers.
  To stay short, it lets managers approve their own claims; the leave sample shows how to prevent that.
-->
<workflow>
  <initial-actions>
    <action id="1" name="submit">
      <meta name="osflow.inputs">
        amount: number 0.01..100000 required "Amount"
        purpose: text required "Purpose"
      </meta>
      <pre-functions>
        <function type="class"><arg name="class.name">example.Record</arg></function>
      </pre-functions>
      <results>
        <unconditional-result old-status="Submitted" step="1" status="Pending" owner="managers"/>
      </results>
    </action>
  </initial-actions>

  <common-actions>
    <action id="9" name="reject" finish="true">
      <restrict-to>
        <conditions type="OR">
          <condition type="class" name="a manager">
            <arg name="class.name">OSUserGroupCondition</arg>
            <arg name="group">managers</arg>
          </condition>
          <condition type="class" name="somebody in finance">
            <arg name="class.name">OSUserGroupCondition</arg>
            <arg name="group">finance</arg>
          </condition>
        </conditions>
      </restrict-to>
      <results><unconditional-result old-status="Rejected"/></results>
    </action>
  </common-actions>

  <steps>
    <step id="1" name="Manager review">
      <actions>
        <common-action id="9"/>
        <action id="2" name="approve">
          <restrict-to>
            <conditions>
              <condition type="class" name="a manager">
                <arg name="class.name">OSUserGroupCondition</arg>
                <arg name="group">managers</arg>
              </condition>
            </conditions>
          </restrict-to>
          <results>
            <result old-status="Approved" step="2" status="Pending" owner="finance">
              <conditions>
                <condition type="class">
                  <arg name="class.name">example.AmountAbove</arg>
                  <arg name="limit">500</arg>
                </condition>
              </conditions>
            </result>
            <unconditional-result old-status="Approved" step="3" status="Paid"/>
          </results>
        </action>
      </actions>
    </step>

    <step id="2" name="Finance review">
      <actions>
        <common-action id="9"/>
        <action id="3" name="approve">
          <restrict-to>
            <conditions>
              <condition type="class" name="somebody in finance">
                <arg name="class.name">OSUserGroupCondition</arg>
                <arg name="group">finance</arg>
              </condition>
            </conditions>
          </restrict-to>
          <results><unconditional-result old-status="Approved" step="3" status="Paid"/></results>
        </action>
      </actions>
    </step>

    <!-- A step without actions completes the instance. -->
    <step id="3" name="Paid"/>
  </steps>
</workflow>
