- name: Set the time servers
  hosts: sites
  gather_facts: false
  tasks:
    - name: Check the drift
      ansible.builtin.assert:
        that: max_drift | int <= 5
        fail_msg: '{{ max_drift }} seconds are more than the 5 allowed'
        quiet: true

    - name: List each host's server
      run_once: true
      ansible.builtin.copy:
        dest: /workspace/ntp.txt
        mode: '0644'
        content: |
          {% for host in ansible_play_hosts %}
          {{ host }} {{ hostvars[host].ntp_server }}
          {% endfor %}

    - name: Count the hosts
      run_once: true
      ansible.builtin.copy:
        dest: "{{ lookup('env', 'RESULTS') }}/hosts"
        mode: '0644'
        content: '{{ ansible_play_hosts | length }}'
