<?xml version="1.0" encoding="UTF-8"?>
<!-- It has every type of input, a loop, parallel branches, a countersign, and a job for an outside worker. -->
<process name="purchase" xmlns="http://jbpm.org/4.4/jpdl" xmlns:osflow="urn:osflow"
         osflow:allow="return, withdraw, cancel, add-signer, remove-signer, transfer, delegate, cc"
         osflow:inputs="item: text required 'Item' zh '物品';
                        amount: integer 1..1000000 required 'Amount' zh '金额';
                        kind: choice (equipment 'Equipment' zh '设备', service 'Service' zh '服务') 'Kind' zh '类别';
                        needed: date 'Needed by' zh '需求日期';
                        urgent: boolean 'Urgent' zh '加急';
                        receiver: user 'Receiver' zh '收货人';
                        notes: long text 'Notes' zh '备注'">
  <start name="start">
    <transition to="Manager"/>
  </start>
  <task name="Manager" candidate-groups="managers">
    <transition name="approve" to="large?"/>
    <transition name="reject" to="refused"/>
    <transition name="think it over" to="Manager"/>
  </task>
  <decision name="large?">
    <transition name="over 5000" to="both">
      <condition expr="#{amount > 5000}"/>
    </transition>
    <transition name="otherwise" to="Book the order"/>
  </decision>
  <fork name="both">
    <transition to="财务部门与人事部门负责人会签"/>
    <transition to="Legal review of the contract"/>
  </fork>
  <task name="财务部门与人事部门负责人会签" osflow:signers="bo, cy">
    <transition name="approve" to="agreed"/>
    <transition name="reject" to="refused"/>
  </task>
  <task name="Legal review of the contract" assignee="cy" duedate="2 days">
    <transition name="approve" to="agreed"/>
  </task>
  <join name="agreed">
    <transition to="Book the order"/>
  </join>
  <custom name="Book the order" class="osflow.ExternalJob">
    <field name="topic"><string value="ledger"/></field>
    <transition to="ordered"/>
  </custom>
  <end name="ordered"/>
  <end name="refused"/>
</process>
