<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE workflow PUBLIC "-//OpenSymphony Group//DTD OSWorkflow 2.8//EN"
  "http://www.opensymphony.com/osworkflow/workflow_2_8.dtd">
<!--
  A leave request. Inputs: days, and optionally reason and manager.

  The manager decides, or any colleague if the request names no manager. More than three days also need somebody in the
  group hr. A rejected request goes back to the applicant, who may change it and resubmit, and who may cancel until it
  is granted. Nobody decides on their own request.
-->
<workflow>
  <meta name="title">Leave request</meta>

  <initial-actions>
    <action id="1" name="apply">
      <validators>
        <validator type="beanshell">
          <arg name="script"><![CDATA[
            import com.opensymphony.workflow.InvalidInputException;
            days = transientVars.get("days");
            manager = transientVars.get("manager");
            if (context.getCaller() == null)
              throw new InvalidInputException("a request needs an applicant: say who is calling");
            if (!(days instanceof Number && days >= 0.5 && days <= 60))
              throw new InvalidInputException("days", "must be a number from 0.5 to 60");
            if (manager != null && (manager.equals("") || context.getCaller().equals("" + manager)))
              throw new InvalidInputException("manager", "must name somebody other than the applicant");
          ]]></arg>
        </validator>
      </validators>
      <pre-functions>
        <function type="beanshell">
          <arg name="script"><![CDATA[
            propertySet.setString("applicant", context.getCaller());
            propertySet.setObject("days", transientVars.get("days"));
            if (transientVars.get("reason") != null)
              propertySet.setString("reason", "" + transientVars.get("reason"));
            if (transientVars.get("manager") != null)
              propertySet.setString("manager", "" + transientVars.get("manager"));
          ]]></arg>
        </function>
      </pre-functions>
      <results>
        <unconditional-result old-status="Applied" status="Pending" step="1" owner="${manager}"/>
      </results>
    </action>
  </initial-actions>

  <common-actions>
    <action id="9" name="cancel">
      <restrict-to>
        <conditions>
          <condition type="beanshell" name="only the applicant">
            <arg name="script">propertySet.getString("applicant").equals(context.getCaller())</arg>
          </condition>
        </conditions>
      </restrict-to>
      <results>
        <unconditional-result old-status="Cancelled" status="Cancelled" step="5"/>
      </results>
    </action>
  </common-actions>

  <steps>
    <step id="1" name="Manager review">
      <actions>
        <common-action id="9"/>
        <action id="2" name="approve">
          <restrict-to>
            <conditions type="AND">
              <condition type="beanshell" name="somebody other than the applicant">
                <arg name="script"><![CDATA[
                  context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
                ]]></arg>
              </condition>
              <condition type="beanshell" name="only the manager">
                <arg name="script">
                  !propertySet.exists("manager") || propertySet.getString("manager").equals(context.getCaller())
                </arg>
              </condition>
            </conditions>
          </restrict-to>
          <results>
            <result old-status="Approved" status="Pending" step="2" owner="hr">
              <conditions>
                <condition type="beanshell" name="long leave">
                  <arg name="script">propertySet.getObject("days") > 3</arg>
                </condition>
              </conditions>
            </result>
            <unconditional-result old-status="Approved" status="Granted" step="4"/>
          </results>
        </action>
        <action id="3" name="reject">
          <restrict-to>
            <conditions type="AND">
              <condition type="beanshell" name="somebody other than the applicant">
                <arg name="script"><![CDATA[
                  context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
                ]]></arg>
              </condition>
              <condition type="beanshell" name="only the manager">
                <arg name="script">
                  !propertySet.exists("manager") || propertySet.getString("manager").equals(context.getCaller())
                </arg>
              </condition>
            </conditions>
          </restrict-to>
          <results>
            <unconditional-result old-status="Rejected" status="Returned" step="3" owner="${applicant}"/>
          </results>
        </action>
      </actions>
    </step>

    <step id="2" name="HR review">
      <actions>
        <common-action id="9"/>
        <action id="4" name="approve">
          <restrict-to>
            <conditions type="AND">
              <condition type="beanshell" name="somebody other than the applicant">
                <arg name="script"><![CDATA[
                  context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
                ]]></arg>
              </condition>
              <condition type="class" name="only the group hr">
                <arg name="class.name">com.opensymphony.workflow.util.OSUserGroupCondition</arg>
                <arg name="group">hr</arg>
              </condition>
            </conditions>
          </restrict-to>
          <results>
            <unconditional-result old-status="Approved" status="Granted" step="4"/>
          </results>
        </action>
        <action id="5" name="reject">
          <restrict-to>
            <conditions type="AND">
              <condition type="beanshell" name="somebody other than the applicant">
                <arg name="script"><![CDATA[
                  context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
                ]]></arg>
              </condition>
              <condition type="class" name="only the group hr">
                <arg name="class.name">com.opensymphony.workflow.util.OSUserGroupCondition</arg>
                <arg name="group">hr</arg>
              </condition>
            </conditions>
          </restrict-to>
          <results>
            <unconditional-result old-status="Rejected" status="Returned" step="3" owner="${applicant}"/>
          </results>
        </action>
      </actions>
    </step>

    <step id="3" name="Revision">
      <actions>
        <common-action id="9"/>
        <action id="6" name="resubmit">
          <restrict-to>
            <conditions>
              <condition type="beanshell" name="only the applicant">
                <arg name="script">propertySet.getString("applicant").equals(context.getCaller())</arg>
              </condition>
            </conditions>
          </restrict-to>
          <validators>
            <validator type="beanshell">
              <arg name="script"><![CDATA[
                import com.opensymphony.workflow.InvalidInputException;
                days = transientVars.get("days");
                if (days != null && !(days instanceof Number && days >= 0.5 && days <= 60))
                  throw new InvalidInputException("days", "must be a number from 0.5 to 60");
                if (transientVars.get("manager") != null)
                  throw new InvalidInputException("manager", "cannot change; cancel and apply again");
              ]]></arg>
            </validator>
          </validators>
          <pre-functions>
            <function type="beanshell">
              <arg name="script"><![CDATA[
                if (transientVars.get("days") != null)
                  propertySet.setObject("days", transientVars.get("days"));
                if (transientVars.get("reason") != null)
                  propertySet.setString("reason", "" + transientVars.get("reason"));
              ]]></arg>
            </function>
          </pre-functions>
          <results>
            <unconditional-result old-status="Resubmitted" status="Pending" step="1" owner="${manager}"/>
          </results>
        </action>
      </actions>
    </step>

    <!-- A step without actions completes the instance. -->
    <step id="4" name="Granted"/>
    <step id="5" name="Cancelled"/>
  </steps>
</workflow>
