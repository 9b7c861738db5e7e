<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
             xmlns:osflow="urn:osflow">
  <message id="dropped" name="dropped"/>
  <process id="grant" osflow:allow="return, withdraw, cc">
    <startEvent id="start"/>
    <userTask id="screen" name="screen" flowable:assignee="bo"/>
    <userTask id="jury" name="jury" osflow:signers="cy, di" osflow:approve-if="${agreed}" osflow:remind-every="1 day"/>
    <boundaryEvent id="drop" attachedToRef="jury"><messageEventDefinition messageRef="dropped"/></boundaryEvent>
    <endEvent id="end"/>
    <sequenceFlow id="apply" sourceRef="start" targetRef="screen"/>
    <sequenceFlow id="pass" sourceRef="screen" targetRef="jury"/>
    <sequenceFlow id="decide" sourceRef="jury" targetRef="end"/>
    <sequenceFlow id="give-up" sourceRef="drop" targetRef="end"/>
  </process>
</definitions>
