<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE workflow PUBLIC "-//OpenSymphony Group//DTD OSWorkflow 2.8//EN"
  "http://www.opensymphony.com/osworkflow/workflow_2_8.dtd">
<!--
  A leave request. It waits for the group managers, and if it is for more than three days then for the group hr. A
  rejected request goes back to the applicant, who may change it and resubmit, and who may cancel until it is granted.
  An approver can also return it, and whoever acted last can withdraw that. Nobody decides on their own request.

  A person who signs in to `osflow serve` can send only the inputs that osflow.inputs declares, and can decide only at a
  step that they or their group own. An application can also name one manager, with the input "manager"; if it does not,
  it may let any colleague decide.
-->
<workflow>
  <meta name="title">Leave request</meta>
  <meta name="title.zh">请假申请</meta>
  <meta name="osflow.allow">return, withdraw, transfer, delegate, cc</meta>

  <initial-actions>
    <action id="1" name="apply">
      <meta name="title">Apply</meta>
      <meta name="title.zh">提交申请</meta>
      <meta name="osflow.inputs">
        days: number 0.5..60 required "Days" zh "天数"
        reason: long text "Reason" zh "事由"
      </meta>
      <validators>
        <validator type="beanshell">
          <arg name="script"><![CDATA[
            import com.opensymphony.workflow.InvalidInputException;
            manager = transientVars.get("manager");
            if (context.getCaller() == null)
              throw new InvalidInputException("a request needs an applicant: say who is calling");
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
        <result old-status="Applied" status="Pending" step="1" owner="${manager}">
          <conditions>
            <condition type="beanshell" name="a named manager">
              <arg name="script">propertySet.exists("manager")</arg>
            </condition>
          </conditions>
        </result>
        <unconditional-result old-status="Applied" status="Pending" step="1" owner="managers"/>
      </results>
    </action>
  </initial-actions>

  <common-actions>
    <action id="9" name="cancel">
      <meta name="title">Cancel</meta>
      <meta name="title.zh">撤销</meta>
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
      <meta name="title.zh">经理审批</meta>
      <actions>
        <common-action id="9"/>
        <action id="2" name="approve">
          <meta name="title">Approve</meta>
          <meta name="title.zh">同意</meta>
          <restrict-to>
            <conditions type="AND">
              <condition type="beanshell" name="somebody other than the applicant">
                <arg name="script"><![CDATA[
                  context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
                ]]></arg>
              </condition>
              <conditions type="OR">
                <condition type="class" name="only the manager">
                  <arg name="class.name">com.opensymphony.workflow.util.AllowOwnerOnlyCondition</arg>
                </condition>
                <condition type="beanshell" name="no manager is named">
                  <arg name="script">!propertySet.exists("manager")</arg>
                </condition>
              </conditions>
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
          <meta name="title">Reject</meta>
          <meta name="title.zh">驳回</meta>
          <restrict-to>
            <conditions type="AND">
              <condition type="beanshell" name="somebody other than the applicant">
                <arg name="script"><![CDATA[
                  context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
                ]]></arg>
              </condition>
              <conditions type="OR">
                <condition type="class" name="only the manager">
                  <arg name="class.name">com.opensymphony.workflow.util.AllowOwnerOnlyCondition</arg>
                </condition>
                <condition type="beanshell" name="no manager is named">
                  <arg name="script">!propertySet.exists("manager")</arg>
                </condition>
              </conditions>
            </conditions>
          </restrict-to>
          <results>
            <unconditional-result old-status="Rejected" status="Returned" step="3" owner="${applicant}"/>
          </results>
        </action>
      </actions>
    </step>

    <step id="2" name="HR review">
      <meta name="title.zh">人事审批</meta>
      <actions>
        <common-action id="9"/>
        <action id="4" name="approve">
          <meta name="title">Approve</meta>
          <meta name="title.zh">同意</meta>
          <restrict-to>
            <conditions type="AND">
              <condition type="beanshell" name="somebody other than the applicant">
                <arg name="script"><![CDATA[
                  context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
                ]]></arg>
              </condition>
              <conditions type="OR">
                <condition type="class" name="only the group hr">
                  <arg name="class.name">com.opensymphony.workflow.util.OSUserGroupCondition</arg>
                  <arg name="group">hr</arg>
                </condition>
                <condition type="class" name="whoever it was handed to">
                  <arg name="class.name">com.opensymphony.workflow.util.AllowOwnerOnlyCondition</arg>
                </condition>
              </conditions>
            </conditions>
          </restrict-to>
          <results>
            <unconditional-result old-status="Approved" status="Granted" step="4"/>
          </results>
        </action>
        <action id="5" name="reject">
          <meta name="title">Reject</meta>
          <meta name="title.zh">驳回</meta>
          <restrict-to>
            <conditions type="AND">
              <condition type="beanshell" name="somebody other than the applicant">
                <arg name="script"><![CDATA[
                  context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
                ]]></arg>
              </condition>
              <conditions type="OR">
                <condition type="class" name="only the group hr">
                  <arg name="class.name">com.opensymphony.workflow.util.OSUserGroupCondition</arg>
                  <arg name="group">hr</arg>
                </condition>
                <condition type="class" name="whoever it was handed to">
                  <arg name="class.name">com.opensymphony.workflow.util.AllowOwnerOnlyCondition</arg>
                </condition>
              </conditions>
            </conditions>
          </restrict-to>
          <results>
            <unconditional-result old-status="Rejected" status="Returned" step="3" owner="${applicant}"/>
          </results>
        </action>
      </actions>
    </step>

    <step id="3" name="Revision">
      <meta name="title.zh">申请人修改</meta>
      <meta name="osflow.allow">withdraw</meta>
      <actions>
        <common-action id="9"/>
        <action id="6" name="resubmit">
          <meta name="title">Resubmit</meta>
          <meta name="title.zh">重新提交</meta>
          <meta name="osflow.inputs">
            days: number 0.5..60 "Days" zh "天数"
            reason: long text "Reason" zh "事由"
          </meta>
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
            <result old-status="Resubmitted" status="Pending" step="1" owner="${manager}">
              <conditions>
                <condition type="beanshell" name="a named manager">
                  <arg name="script">propertySet.exists("manager")</arg>
                </condition>
              </conditions>
            </result>
            <unconditional-result old-status="Resubmitted" status="Pending" step="1" owner="managers"/>
          </results>
        </action>
      </actions>
    </step>

    <!-- A step without actions completes the instance. -->
    <step id="4" name="Granted">
      <meta name="title.zh">已批准</meta>
    </step>
    <step id="5" name="Cancelled">
      <meta name="title.zh">已撤销</meta>
    </step>
  </steps>
</workflow>
