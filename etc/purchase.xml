<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE workflow PUBLIC "-//OpenSymphony Group//DTD OSWorkflow 2.8//EN"
  "http://www.opensymphony.com/osworkflow/workflow_2_8.dtd">
<!--
  A purchase request. Somebody in the group managers approves it and names its reviewers, who must all approve. Above
  10,000 it then needs a majority of the group board. Nobody decides on their own request.
-->
<workflow>
  <meta name="title">Purchase request</meta>
  <meta name="title.zh">采购申请</meta>
  <meta name="osflow.allow">add-signer, remove-signer, transfer, cancel</meta>

  <global-conditions>
    <conditions>
      <condition type="beanshell" name="somebody other than the applicant">
        <arg name="script"><![CDATA[
          context.getCaller() != null && !context.getCaller().equals(propertySet.getString("applicant"))
        ]]></arg>
      </condition>
    </conditions>
  </global-conditions>

  <initial-actions>
    <action id="1" name="apply">
      <meta name="title">Apply</meta>
      <meta name="title.zh">提交申请</meta>
      <meta name="osflow.inputs">
        item: text required "Item" zh "物品"
        amount: number 0.01..10000000 required "Amount" zh "金额"
      </meta>
      <validators>
        <validator type="beanshell">
          <arg name="script"><![CDATA[
            import com.opensymphony.workflow.InvalidInputException;
            if (context.getCaller() == null)
              throw new InvalidInputException("a request needs an applicant: say who is calling");
          ]]></arg>
        </validator>
      </validators>
      <pre-functions>
        <function type="beanshell">
          <arg name="script">
            propertySet.setString("applicant", context.getCaller());
            propertySet.setString("item", transientVars.get("item"));
            propertySet.setObject("amount", transientVars.get("amount"));
          </arg>
        </function>
      </pre-functions>
      <results>
        <unconditional-result old-status="Applied" status="Pending" step="1" owner="managers"/>
      </results>
    </action>
  </initial-actions>

  <common-actions>
    <action id="9" name="reject">
      <meta name="title">Reject</meta>
      <meta name="title.zh">拒绝</meta>
      <results>
        <unconditional-result old-status="Rejected" status="Rejected" step="5"/>
      </results>
    </action>
  </common-actions>

  <steps>
    <step id="1" name="Manager review">
      <meta name="title.zh">经理审批</meta>
      <actions>
        <action id="2" name="approve">
          <meta name="title">Approve</meta>
          <meta name="title.zh">同意</meta>
          <meta name="osflow.inputs">reviewers: users 1..10 required "Reviewers" zh "会签人"</meta>
          <restrict-to>
            <conditions>
              <condition type="class" name="only the group managers">
                <arg name="class.name">com.opensymphony.workflow.util.OSUserGroupCondition</arg>
                <arg name="group">managers</arg>
              </condition>
            </conditions>
          </restrict-to>
          <validators>
            <validator type="beanshell">
              <arg name="script"><![CDATA[
                import com.opensymphony.workflow.InvalidInputException;
                if (transientVars.get("reviewers").contains(propertySet.getString("applicant")))
                  throw new InvalidInputException("reviewers", "cannot include the applicant");
              ]]></arg>
            </validator>
          </validators>
          <pre-functions>
            <function type="beanshell">
              <arg name="script">propertySet.setObject("reviewers", transientVars.get("reviewers"));</arg>
            </function>
          </pre-functions>
          <results>
            <unconditional-result old-status="Approved" status="Pending" step="2"/>
          </results>
        </action>
        <action id="3" name="reject">
          <meta name="title">Reject</meta>
          <meta name="title.zh">拒绝</meta>
          <restrict-to>
            <conditions>
              <condition type="class" name="only the group managers">
                <arg name="class.name">com.opensymphony.workflow.util.OSUserGroupCondition</arg>
                <arg name="group">managers</arg>
              </condition>
            </conditions>
          </restrict-to>
          <results>
            <unconditional-result old-status="Rejected" status="Rejected" step="5"/>
          </results>
        </action>
      </actions>
    </step>

    <!-- Only signers can approve or reject at the next two steps, so their actions need no conditions. -->
    <step id="2" name="Expert review">
      <meta name="title.zh">专家会签</meta>
      <meta name="osflow.signers">${reviewers}</meta>
      <meta name="osflow.skip-repeated">true</meta>
      <actions>
        <common-action id="9"/>
        <action id="4" name="approve">
          <meta name="title">Approve</meta>
          <meta name="title.zh">同意</meta>
          <results>
            <result old-status="Approved" status="Pending" step="3">
              <conditions>
                <condition type="beanshell" name="a large amount">
                  <arg name="script">propertySet.getObject("amount") > 10000</arg>
                </condition>
              </conditions>
            </result>
            <unconditional-result old-status="Approved" status="Granted" step="4"/>
          </results>
        </action>
      </actions>
    </step>

    <step id="3" name="Board">
      <meta name="title.zh">董事会表决</meta>
      <meta name="osflow.signer-groups">board</meta>
      <meta name="osflow.quorum">majority</meta>
      <actions>
        <common-action id="9"/>
        <action id="5" name="approve">
          <meta name="title">Approve</meta>
          <meta name="title.zh">同意</meta>
          <results>
            <unconditional-result old-status="Approved" status="Granted" step="4"/>
          </results>
        </action>
      </actions>
    </step>

    <!-- A step without actions completes the instance. -->
    <step id="4" name="Granted">
      <meta name="title.zh">已批准</meta>
    </step>
    <step id="5" name="Rejected">
      <meta name="title.zh">已拒绝</meta>
    </step>
  </steps>
</workflow>
